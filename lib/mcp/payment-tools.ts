import { refuseIfPasskeyEnrolled } from "@/lib/approvals/ask";
import { agentIdFor, paymentFor, paysWithOwnerToken } from "@/lib/http/routes/callers";
import { submitIntent } from "@/lib/payments/lifecycle";
import { agentPolicy } from "@/lib/reports/agent-policy";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { payWithMintedKey } from "./minted-keys";
import { PAY_TOOL, POLICY_TOOL, RECEIPT_TOOL } from "./payment-specs";
import { policyResult } from "./policy-result";
import { receiptResult } from "./receipt-result";
import { storedKeys } from "./stored-keys";
import { defineTool, type McpTool } from "./tool";
import { follow, usualWaitSeconds } from "./waiting";

const NO_OWNER_TOKEN = "A passkey is enrolled, so the owner token alone cannot pay. Use an agent's key.";

const pay = defineTool(
  PAY_TOOL,
  async ({ waitSeconds, ...intent }, context) => {
    const { runtime, caller, signal } = context;
    // MCP has no place for a passkey's answer, so what `POST /api/intents` would ask for is refused here.
    if (paysWithOwnerToken(runtime, caller)) await refuseIfPasskeyEnrolled(runtime.db.read, NO_OWNER_TOKEN);
    const agentId = agentIdFor(runtime, caller, intent.agentId);
    async function submit(requestKey: string): Promise<CallToolResult> {
      const { payment, duplicate } = await submitIntent(runtime, { ...intent, requestKey }, agentId);
      const latest = await follow(payment, waitSeconds ?? usualWaitSeconds(context), context);
      const result = await receiptResult(runtime, latest, { isRepeat: duplicate });
      return payment.code === "halted" ? { ...result, isError: true } : result;
    }
    if (intent.requestKey !== undefined) return submit(intent.requestKey);
    return payWithMintedKey(storedKeys(context), { intent: { ...intent, agentId }, signal }, submit);
  },
  // The ladder blocks a new payment itself, and a repeat must still learn that its first attempt was paid.
  { answersHalt: true },
);

const receipt = defineTool(RECEIPT_TOOL, async ({ id, offset, waitSeconds = 0 }, context) => {
  const payment = await paymentFor(context.runtime, context.caller, id);
  return receiptResult(context.runtime, await follow(payment, waitSeconds, context), { offset });
});

const policy = defineTool(POLICY_TOOL, async ({ agentId }, { runtime, caller }) => {
  return policyResult(await agentPolicy(runtime, agentIdFor(runtime, caller, agentId)));
});

export const PAYMENT_TOOLS: McpTool[] = [pay, receipt, policy];
