import { refuseIfPasskeyEnrolled } from "@/lib/approvals/ask";
import { SECOND } from "@/lib/core/time";
import { agentIdFor, paymentFor, paysWithOwnerToken } from "@/lib/http/routes/callers";
import { type Submission, submitIntent } from "@/lib/payments/lifecycle";
import { fullReceipt } from "@/lib/payments/receipts/responses";
import { waitForPayment } from "@/lib/payments/receipts/wait";
import { isAnswered, type Payment } from "@/lib/payments/state/payment";
import { agentPolicy } from "@/lib/reports/agent-policy";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { payWithMintedKey } from "./minted-keys";
import { PAY_TOOL, POLICY_TOOL, RECEIPT_TOOL } from "./payment-specs";
import { policyResult } from "./policy-result";
import { receiptResult } from "./receipt-result";
import { storedKeys } from "./stored-keys";
import { defineTool, type McpTool, type ToolContext } from "./tool";

const PROGRESS_EVERY_MS = 10 * SECOND;
const DEFAULT_WAIT_SECONDS = 120;
/** A client that hears no progress commonly gives up after a minute, and an agent that sees a timeout pays again. */
const SILENT_WAIT_SECONDS = 50;

async function decision(
  { payment: first, duplicate }: Submission,
  waitSeconds: number,
  context: ToolContext,
): Promise<CallToolResult> {
  const { runtime, progress } = context;
  const stopped = (): boolean => context.signal.aborted || runtime.closing.aborted;
  const endsAt = performance.now() + waitSeconds * SECOND;
  let payment = first;
  while (!isAnswered(payment.status) && performance.now() < endsAt && !stopped()) {
    const { id, status, requestKey } = payment;
    progress?.(`${id} is ${status}${requestKey ? ` (requestKey ${requestKey})` : ""}.`);
    const sliceMs = Math.min(PROGRESS_EVERY_MS, endsAt - performance.now());
    const until = (latest: Payment): boolean => latest.status !== status;
    payment = await waitForPayment(runtime, payment, sliceMs, { signal: context.signal, until });
    await context.requireAdmitted();
  }
  // Whoever holds the key, the reader is a model, which is never shown an approval link.
  return receiptResult(await fullReceipt(runtime, payment, "agent"), runtime.config.publicUrl, duplicate);
}

/** MCP has no place for a passkey's answer, so what `POST /api/intents` would ask for is refused here. */
async function refuseOwnerToken({ runtime, caller }: ToolContext): Promise<void> {
  if (!paysWithOwnerToken(runtime, caller)) return;
  await refuseIfPasskeyEnrolled(
    runtime.db.read,
    "A passkey is enrolled, so the owner token alone cannot pay. Use an agent's key.",
  );
}

const pay = defineTool(
  PAY_TOOL,
  async ({ waitSeconds, ...intent }, context) => {
    const { runtime, caller, progress, signal } = context;
    await refuseOwnerToken(context);
    const agentId = agentIdFor(runtime, caller, intent.agentId);
    async function submit(requestKey: string): Promise<CallToolResult> {
      const submission = await submitIntent(runtime, { ...intent, requestKey }, agentId);
      const result = await decision(
        submission,
        waitSeconds ?? (progress ? DEFAULT_WAIT_SECONDS : SILENT_WAIT_SECONDS),
        context,
      );
      return submission.payment.code === "halted" ? { ...result, isError: true } : result;
    }
    if (intent.requestKey !== undefined) return submit(intent.requestKey);
    return payWithMintedKey(storedKeys(context), { intent: { ...intent, agentId }, signal }, submit);
  },
  // The ladder blocks a new payment itself, and a repeat must still learn that its first attempt was paid.
  { answersHalt: true },
);

const receipt = defineTool(RECEIPT_TOOL, async ({ id, waitSeconds = 0 }, context) => {
  const payment = await paymentFor(context.runtime, context.caller, id);
  return decision({ payment, duplicate: false }, waitSeconds, context);
});

const policy = defineTool(POLICY_TOOL, async ({ agentId }, { runtime, caller }) => {
  return policyResult(await agentPolicy(runtime, agentIdFor(runtime, caller, agentId)));
});

export const PAYMENT_TOOLS: McpTool[] = [pay, receipt, policy];
