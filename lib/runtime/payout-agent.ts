import { connectModel, modelReader } from "@/lib/adapters/models/conversation";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import { verifyLedger } from "@/lib/reports/verify";
import type { PaymentEngine } from "@/lib/payments/engine";
import type { Mode } from "@/lib/payments/ports";
import { type Brief, SYSTEM_PROMPTS, taskFor } from "@/lib/payouts/agent/briefs";
import type { AgentOptions } from "@/lib/payouts/agent/loop";
import type { AgentModel } from "@/lib/payouts/agent/model";
import { conductRun, type Run, startRun } from "@/lib/payouts/agent/runs";
import { scriptedModel } from "@/lib/payouts/agent/scripted";
import { claimWake, requestWake } from "@/lib/payouts/agent/waking";
import { readCaseFile } from "@/lib/payouts/incidents/case-file";
import { keywordReader } from "@/lib/payouts/suppliers/inbox/keywords";
import type { Reader } from "@/lib/payouts/suppliers/inbox/reader";
import type { ToolboxOptions } from "@/lib/payouts/agent/toolbox/tool";
import { createToolbox, type Toolbox } from "@/lib/payouts/agent/toolbox/toolbox";
import { haltedError, readHalt } from "@/lib/safety/halt";
import type { Chore } from "./chores/background";
import { type PayoutsRuntime, requirePayouts } from "./payouts";
import type { OpenStore } from "./store";

/** The part of the runtime that the agent needs. */
type Host = PaymentEngine & OpenStore & { payouts?: PayoutsRuntime };

export const SCRIPTED_ACTOR = "agent:scripted";

/** Nobody is watching a woken run, and one incident needs few calls. */
const MAX_WOKEN_STEPS = 20;

export interface BuiltInAgent {
  label: string;
  actor: string;
  mode: Mode;
  modelFor(brief: Brief): AgentModel;
}

/** Absent in live mode without a model, where no mock runs. */
export function builtInAgent({ config }: Host): BuiltInAgent | undefined {
  const { model } = config.payoutAgent;
  if (model) return { label: model.label, actor: model.actor, mode: "live", modelFor: () => connectModel(model) };
  if (config.live) return undefined;
  return { label: "the scripted agent", actor: SCRIPTED_ACTOR, mode: "mock", modelFor: scriptedModel };
}

export function requireAgent(runtime: Host): BuiltInAgent {
  const agent = builtInAgent(runtime);
  if (agent) return agent;
  throw new TripwireError(
    "unavailable",
    "The built-in agent needs a model in live mode. Set TRIPWIRE_MODEL and its key.",
  );
}

export function readerOf({ config }: Host): Reader | undefined {
  const { model } = config.payoutAgent;
  if (model) return modelReader(model);
  return config.live ? undefined : keywordReader;
}

export type ToolGrant = Omit<ToolboxOptions, "payouts" | "reader" | "verifyLedger">;

export function toolboxOf(runtime: Host, grant: ToolGrant): Toolbox {
  const given = {
    payouts: requirePayouts(runtime),
    reader: readerOf(runtime),
    verifyLedger: () => verifyLedger(runtime),
  };
  return createToolbox({ ...grant, ...given });
}

/** Claims the one run for the owner, or says why not. `driveRun` must follow. */
export async function beginRun(runtime: Host, brief: Brief, incidentId?: string, by?: string): Promise<Run> {
  const payouts = requirePayouts(runtime);
  if (brief === "adversary" && !payouts.sandbox) {
    throw new TripwireError("forbidden", "A hostile run is allowed only on the simulator or Airwallex's sandbox.");
  }
  const { actor } = requireAgent(runtime);
  const halt = await readHalt(runtime);
  if (halt) throw haltedError(halt);
  if (incidentId !== undefined) await readCaseFile(payouts, incidentId);
  return startRun(payouts, { brief, startedBy: "owner", incidentId: incidentId ?? null, actor }, by);
}

export function driveRun(
  runtime: Host,
  run: Run,
  { signal: gone, onStep }: Pick<AgentOptions, "signal" | "onStep"> = {},
): Promise<Pick<Run, "state" | "report">> {
  const payouts = requirePayouts(runtime);
  const { authority, maxSteps } = runtime.config.payoutAgent;
  const incidentId = run.incidentId ?? undefined;
  async function equip(signal: AbortSignal): Promise<AgentOptions> {
    return {
      model: requireAgent(runtime).modelFor(run.brief),
      toolbox: toolboxOf(runtime, { actor: run.actor, authority, incidentId, signal }),
      system: SYSTEM_PROMPTS[run.brief],
      task: taskFor(incidentId ? (await readCaseFile(payouts, incidentId)).incident : undefined),
      maxSteps: run.startedBy === "bank_event" ? Math.min(maxSteps, MAX_WOKEN_STEPS) : maxSteps,
      onStep,
    };
  }
  return conductRun(payouts, run, equip, gone ? [runtime.closing, gone] : [runtime.closing]);
}

/** Starts listening for the bank's news, and returns the chore that wakes the agent for it. */
export function listenForWakes(runtime: Host): Chore[] {
  const { payouts, config, log } = runtime;
  const agent = builtInAgent(runtime);
  if (!payouts || !agent || !config.payoutAgent.wakesOnEvent) return [];
  payouts.reactionListeners.add((reaction) => {
    requestWake(payouts, reaction).catch((error: unknown) =>
      log.error({ reason: messageOf(error) }, "a wake was lost"),
    );
  });
  const run = async (): Promise<void> => {
    const woken = runtime.closing.aborted ? undefined : await claimWake(payouts, agent.actor);
    if (woken) await driveRun(runtime, woken);
  };
  return [{ name: "agent wakes", everyMs: SECOND / 2, run }];
}
