import { z } from "zod";
import { optional, strictObject } from "@/lib/core/validation";
import { agentIdSchema, intentRequestSchema } from "@/lib/ladder/intent";
import { agentPolicySchema } from "@/lib/reports/agent-policy-schema";
import { receiptSchema } from "@/lib/payments/receipts/schema";
import type { ToolSpec } from "./tool";

// Apart from their handlers, so that `tripwire mcp` can list these tools without loading the server.

const waitSeconds = optional(z.number().min(0).max(900));

const decisionSchema = receiptSchema.extend({
  guidance: z.string().describe("What the agent should do next."),
  receiptUrl: z.string().describe("The receipt's page, for the owner."),
});

export const PAY_TOOL = {
  name: "tripwire_pay",
  title: "Pay through Tripwire",
  description:
    "Asks Tripwire to check a payment and, if it passes, to make it and return what was bought. Describe the task and " +
    "the purchase truthfully. Give each purchase its own requestKey and reuse it if you must call again: the same key " +
    "never pays twice. After BLOCKED or PAYMENT_UNKNOWN, do not retry and do not pay another way.",
  input: strictObject({
    ...intentRequestSchema.shape,
    waitSeconds: waitSeconds.describe("How long to wait for the decision: up to 120 seconds unless given."),
  }),
  output: decisionSchema,
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
} satisfies ToolSpec;

export const RECEIPT_TOOL = {
  name: "tripwire_receipt",
  title: "Look up a payment",
  description: "Returns the decision on one of your payments, with its checks and what was bought. It pays nothing.",
  input: strictObject({
    id: z.string().trim().min(1).max(100).describe("The id that tripwire_pay returned."),
    waitSeconds: waitSeconds.describe("How long to wait if it is still pending: 0 unless given."),
  }),
  output: decisionSchema,
  annotations: { readOnlyHint: true, openWorldHint: false },
} satisfies ToolSpec;

export const POLICY_TOOL = {
  name: "tripwire_policy",
  title: "Read your spending limits",
  description:
    "Returns the most that you may pay next, your caps and budgets, the known and denied payees, and the owner's " +
    "rules and mandates for you. Read it before planning purchases.",
  input: strictObject({ agentId: optional(agentIdSchema) }),
  output: agentPolicySchema,
  annotations: { readOnlyHint: true, openWorldHint: false },
} satisfies ToolSpec;
