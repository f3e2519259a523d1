import { CODES } from "@/lib/ladder/codes";
import { z } from "zod";

export const STATUSES = [
  "approved",
  "blocked",
  "pending_network",
  "pending_human",
  "paying",
  "payment_unknown",
] as const;

const tier = z.literal([0, 1, 2, 3]);
const mode = z.enum(["live", "mock"]);

const stepSchema = z.object({
  tier,
  name: z.string(),
  kind: z.enum(["code", "llm", "network", "human"]),
  outcome: z.enum(["pass", "escalate", "block"]),
  codes: z.array(z.enum(CODES)),
  reasons: z.array(z.string()),
  reasonCodes: z.array(z.enum(CODES)).optional().describe("The code of each reason, where rules gave them."),
  costUsd: z.number(),
  latencyMs: z.number(),
  mode,
  at: z.string(),
  detail: z.record(z.string(), z.unknown()).optional(),
});

const paymentResultSchema = z.object({
  executed: z.boolean().describe("True only when the money is known to have been paid."),
  state: z.enum(["paid", "not_paid", "unknown", "held", "returned"]),
  mode,
  rail: z.string(),
  idempotencyKey: z.string().optional(),
  amountUsd: z.number().optional(),
  merchantStatus: z.number().optional(),
  paymentId: z.string().optional(),
  ref: z.string().optional(),
  txHash: z.string().optional(),
  chain: z.string().optional(),
  vouchedBy: z.enum(["merchant", "chain"]).optional().describe("On whose word it counts as paid."),
  explorerUrl: z.string().optional().describe("The transaction on a block explorer."),
  sessionId: z.string().optional(),
  /** The payout incident that follows a bank transfer. */
  incidentId: z.string().optional(),
  errorCode: z.string().optional(),
  userMessage: z.string().optional(),
  error: z.string().optional(),
  resolvedBy: z.string().optional().describe("Set when a person, not the rail, gave the outcome."),
  mayLandUntil: z.string().optional().describe("Before this time the payment cannot be marked not paid."),
});

const responseSchema = z.object({
  status: z.number(),
  contentType: z.string(),
  headers: z.record(z.string(), z.string()).optional().describe("The merchant's, without cookies. Untrusted."),
  body: z.string().describe("Untrusted. Cut at 64 KB, and empty once the stored answer has been pruned."),
  encoding: z.literal("base64").optional().describe("Set when the body is not text."),
  truncated: z.boolean(),
  bytes: z.number().optional().describe("The size of the whole body."),
  incomplete: z.literal(true).optional().describe("The answer broke off or met a limit: the download is cut too."),
  error: z.string().optional().describe("Why it is incomplete."),
  sanitized: z.boolean().describe("Suspicious passages were found. They are removed or marked in `body`."),
  sanitizedSha256: z.string().optional().describe("Of the edited copy."),
  partlyScreened: z.literal(true).optional().describe("It is over 10 MB, and only its start was screened."),
  pruned: z.literal(true).optional().describe("Its week is over, and its body and headers are gone."),
  sha256: z.string().describe("Of the whole body, as the merchant sent it."),
});

const shownIntentSchema = z.object({
  agentId: z.string(),
  agentTask: z.string(),
  payee: z.string(),
  payeeName: z.string(),
  amountUsd: z.number(),
  category: z.string(),
  purpose: z.string(),
  url: z.string().optional(),
  method: z.string(),
  requestKey: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional().describe("Names only; the values are hidden."),
  body: z.unknown().optional().describe("With `content`, only a preview."),
  content: z
    .object({ sha256: z.string(), bytes: z.number(), contentType: z.string().optional() })
    .optional()
    .describe("The exact bytes that the merchant is sent."),
  tags: z.record(z.string(), z.string()).optional(),
  vendorText: z.string().optional(),
  mandateId: z.string().optional(),
  invoice: z.object({ reference: z.string(), amount: z.string(), currency: z.string() }).optional(),
});

const approvalSchema = z.object({
  expiresAt: z.string(),
  amountUsd: z.number().describe("The most that approving can pay."),
  via: z.enum(["dashboard", "wallet"]),
  needed: z.number().optional().describe("How many different people must approve, where that is more than one."),
  approvalUrl: z.string().optional().describe("Shown to the owner only."),
});

const amountsSchema = z.object({
  requestedUsd: z.number().describe("The agent's ceiling."),
  quotedUsd: z.number().optional().describe("The merchant's price, once it has been read."),
  paidUsd: z.number().optional().describe("Known to have reached the payee."),
  unresolvedUsd: z.number().optional().describe("Counted against the limits, but not known to be paid."),
  returnedUsd: z.number().optional().describe("Sent back by the bank, and so also unresolved."),
  stoppedUsd: z.number().optional().describe("Refused by a rule, a check or a person."),
});

const byPerson = {
  personId: z.string(),
  name: z.string().describe("As it was at the time."),
  at: z.string(),
  note: z.string().optional().describe("Never shown to an agent."),
};

export const receiptSchema = z.object({
  id: z.string(),
  intent: shownIntentSchema,
  status: z.enum(STATUSES),
  code: z.enum(CODES).optional().describe("Why it is blocked."),
  amountUsd: z.number().describe("What was paid, or else what is or was at stake."),
  amounts: amountsSchema,
  waitsForResume: z.literal(true).optional().describe("A halt holds it where it is."),
  retryAt: z.string().optional().describe("With `merchant_failing`: when the request may be sent again."),
  plannedTier: tier,
  decidedTier: tier.optional().describe("The rung that passed or blocked it."),
  steps: z.array(stepSchema),
  verificationCostUsd: z.number(),
  policyVersion: z.number(),
  lessons: z.array(z.string()).optional().describe("The owner's lessons that this intent matched."),
  approval: approvalSchema.optional().describe("Present while the owner is being asked."),
  approvals: z
    .array(z.object({ ...byPerson, answer: z.enum(["approved", "declined"]) }))
    .optional()
    .describe("Each person's answer, oldest first."),
  actions: z
    .array(z.object({ ...byPerson, action: z.string() }))
    .optional()
    .describe("What else people did to it: the latest 20."),
  sharesReviewOf: z.string().optional().describe("The payment whose review this one is waiting for."),
  payment: paymentResultSchema.optional(),
  response: responseSchema.optional(),
  feedback: z.enum(["problem", "fine"]).optional(),
  createdAt: z.string(),
  decidedAt: z.string().optional(),
});

export type Receipt = z.output<typeof receiptSchema>;
export type Status = Receipt["status"];
export type Step = z.output<typeof stepSchema>;
export type PaymentResult = z.output<typeof paymentResultSchema>;
export type ReceiptResponse = z.output<typeof responseSchema>;
