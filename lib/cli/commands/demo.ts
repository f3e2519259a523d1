import type { Command } from "commander";
import { report, type ReportOptions } from "@/lib/cli/output";
import { loadConfig } from "@/lib/config/config";
import { type Scene, SCRIPT } from "@/lib/demo/script";
import { playNext } from "@/lib/demo/stage";
import { formatUsd, usd } from "@/lib/core/money/usd";
import { answerStepUp, approvalTerms } from "@/lib/payments/actions";
import { requirePayment } from "@/lib/payments/state/rows";
import { receiptOf } from "@/lib/payments/receipts/receipt";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { createRuntime, type Runtime } from "@/lib/runtime/runtime";
import { inTempFolder } from "@/lib/system/temp-folder";

async function play(runtime: Runtime, { advice }: Scene): Promise<Receipt> {
  const { id } = await playNext(runtime);
  await runtime.worker.settled();
  const payment = await requirePayment(runtime.db.read, id);
  if (payment.status === "pending_human") {
    const owner = { actor: "owner", how: "the demo's script", terms: approvalTerms(payment) };
    await answerStepUp(runtime, id, { ...owner, answer: advice ?? "approved" });
    await runtime.worker.settled();
  }
  return receiptOf(await requirePayment(runtime.db.read, id), "owner");
}

function describe({ intent, steps, status, code }: Receipt, index: number): string {
  const rungs = steps.flatMap(({ tier, name, mode, outcome, codes, reasons }) => [
    `   tier ${tier}  ${name}${mode === "mock" ? " (mock)" : ""}: ${outcome}${codes.length > 0 ? ` [${codes.join(", ")}]` : ""}`,
    ...reasons.map((reason) => `           ${reason}`),
  ]);
  return [
    `${index + 1}. ${SCRIPT[index]?.title}`,
    `   ${intent.agentId} asks to pay ${formatUsd(usd(intent.amountUsd))} to ${intent.payee}`,
    ...rungs,
    `   => ${status === "approved" ? "PAID (mock)" : `BLOCKED (${code})`}`,
  ].join("\n");
}

function summarise(receipts: Receipt[]): string {
  const total = (status: Receipt["status"]): string => {
    const matching = receipts.filter((receipt) => receipt.status === status);
    return `${matching.length} for ${formatUsd(matching.reduce((sum, { intent }) => sum + usd(intent.amountUsd), 0))}`;
  };
  return `Paid ${total("approved")}. Stopped ${total("blocked")}. No money moved, and nothing was kept.`;
}

async function playAll(cwd: string): Promise<Receipt[]> {
  // No setting is read, so this is the offline demo even beside a live installation.
  const runtime = await createRuntime(loadConfig({ cwd, variables: { TRIPWIRE_LOG_LEVEL: "warn" }, problems: [] }));
  try {
    const receipts: Receipt[] = [];
    for (const scene of SCRIPT) receipts.push(await play(runtime, scene));
    return receipts;
  } finally {
    await runtime.close();
  }
}

export function define(command: Command): void {
  command.option("--json", "print the receipts as JSON").action(async (options: ReportOptions) => {
    const receipts = await inTempFolder("demo", playAll);
    report(options, { receipts }, [...receipts.map(describe), summarise(receipts)].join("\n\n"));
  });
}
