import { loadConfig } from "@/lib/config/config";
import { parseInput } from "@/lib/core/validation";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { intentRequestSchema } from "@/lib/ladder/intent";
import { answerStepUp, approvalTerms } from "@/lib/payments/actions";
import type { Ports } from "@/lib/payments/engine";
import { submitIntent } from "@/lib/payments/lifecycle";
import { fullReceipt } from "@/lib/payments/receipts/responses";
import { requirePayment } from "@/lib/payments/state/rows";
import { setRuntime } from "@/lib/runtime/current";
import { createRuntime } from "@/lib/runtime/runtime";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type ManualClock, manualClock } from "./clock";
import { anIntent } from "./intents";
import { scratchFolder } from "./store";

export interface TestRuntimeOptions {
  /** Laid over the demo policy. */
  policy?: Record<string, unknown>;
  env?: Record<string, string>;
  /** `undefined` takes a port away. */
  ports?: Ports;
  /** Give an earlier runtime's, to restart on its data or run beside it. */
  folder?: string;
  clock?: ManualClock;
}

/** The real runtime in this process, with no background loop: the test moves the clock and calls `settle`. */
export async function testRuntime({
  policy,
  env,
  ports,
  folder = scratchFolder(),
  clock = manualClock(),
}: TestRuntimeOptions = {}) {
  if (policy) writeFileSync(join(folder, "policy.json"), JSON.stringify({ ...demoPolicy(), ...policy }));
  const quiet = {
    TRIPWIRE_BACKGROUND: "0",
    TRIPWIRE_AGENT_ON_EVENT: "0",
    TRIPWIRE_LOG_LEVEL: "error",
    TRIPWIRE_RATE_LIMIT_PER_MIN: "0",
  };
  const variables = { ...quiet, ...(policy && { POLICY_FILE: "policy.json" }), ...env };
  const runtime = await createRuntime(loadConfig({ cwd: folder, variables, problems: [] }), { clock, ports });
  onTestFinished(() => runtime.close());
  setRuntime(runtime);

  const receipt = async (id: string) => fullReceipt(runtime, await requirePayment(runtime.db.read, id), "owner");

  /** Moves the clock on, then does all that is due until nothing is. */
  async function settle(afterMs = 0) {
    await runtime.worker.settled();
    clock.advance(afterMs);
    while ((await runtime.tick()).claimed > 0);
  }

  function submit(fields: Record<string, unknown> = {}) {
    const request = parseInput(intentRequestSchema, anIntent(fields), "The intent");
    return submitIntent(runtime, request, request.agentId ?? "demo-agent");
  }

  /** Submits an intent, and returns its receipt once it has ended or has to wait. */
  async function pay(fields: Record<string, unknown> = {}) {
    const { payment } = await submit(fields);
    await settle();
    return receipt(payment.id);
  }

  async function answer(id: string, answer: "approved" | "declined", rotating?: boolean) {
    const terms = approvalTerms(await requirePayment(runtime.db.read, id));
    await answerStepUp(runtime, id, { answer, terms, rotating, actor: "owner", how: "sign-in" });
    await settle();
    return receipt(id);
  }

  return { runtime, clock, folder, submit, pay, answer, settle, receipt };
}

export type TestRuntime = Awaited<ReturnType<typeof testRuntime>>;
