import { z } from "zod";
import { optional, strictObject } from "@/lib/core/validation";
import { positiveUsdSchema } from "@/lib/core/money/schema";
import { writtenRequestSchema } from "@/lib/gateway/quote-schema";
import { agentIdSchema, intentRequestSchema } from "@/lib/ladder/intent";
import { agentPolicySchema } from "@/lib/reports/agent-policy-schema";
import { receiptSchema } from "@/lib/payments/receipts/schema";
import type { ToolSpec } from "./tool";

// Apart from their handlers, so that `tripwire mcp` can list these tools without loading the server.

export const MAX_WAIT_SECONDS = 900;

const waitSeconds = optional(z.number().min(0).max(MAX_WAIT_SECONDS));
const offset = optional(z.number().min(0).multipleOf(1, "must be a whole number"));
const intent = intentRequestSchema.shape;

// A model reads the whole list on every turn, so the words here are fewer than the API's.
const body = intent.body.describe(
  "A JSON value. A string goes as it is if it holds a JSON object or list, or if headers gives another Content-Type.",
);
const request = {
  ...writtenRequestSchema.shape,
  url: writtenRequestSchema.shape.url.describe("An https address."),
  headers: intent.headers.describe("For the merchant."),
  body,
  bodyBase64: intent.bodyBase64.describe("Exact bytes, in place of body."),
};
const tags = intent.tags.describe("Your own labels.");
const mandateId = intent.mandateId.describe("From tripwire_policy.");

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
    ...intent,
    ...request,
    url: intent.url,
    method: intent.method,
    tags,
    mandateId,
    waitSeconds: waitSeconds.describe("For the decision; up to 120 unless given."),
  }),
  output: decisionSchema,
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
} satisfies ToolSpec;

export const RECEIPT_TOOL = {
  name: "tripwire_receipt",
  title: "Look up a payment",
  description: "Returns the decision on one of your payments, with its checks and what was bought. It pays nothing.",
  input: strictObject({
    id: z.string().trim().min(1).max(100).describe("The receipt's id."),
    offset: offset.describe("The nextOffset of a long answer."),
    waitSeconds: waitSeconds.describe("How long to wait if it is still pending: 0 unless given."),
  }),
  output: decisionSchema,
  annotations: { readOnlyHint: true, openWorldHint: false },
} satisfies ToolSpec;

export const FETCH_TOOL = {
  name: "tripwire_fetch",
  title: "Fetch a URL, paying if asked",
  description:
    "Sends an https request and returns the answer. If the merchant asks for payment, Tripwire checks it and pays. " +
    "Free answers and polling cost nothing. After BLOCKED or PAYMENT_UNKNOWN, do not retry or pay another way.",
  input: strictObject({
    ...request,
    maxUsd: optional(positiveUsdSchema).describe("The most it may cost."),
    task: optional(intent.agentTask).describe("The task you were given. Without it, the owner may be asked."),
    purpose: optional(intent.purpose),
    requestKey: intent.requestKey,
    mandateId,
    tags,
    waitSeconds: waitSeconds.describe("For the decision; up to 120 unless given."),
    offset: offset.describe("The nextOffset of a long free answer."),
  }),
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
} satisfies ToolSpec;

export const QUOTE_TOOL = {
  name: "tripwire_quote",
  title: "Ask a price",
  description: "Sends a request unpaid and returns its price. It pays nothing.",
  input: strictObject(request),
  // An endpoint that is free acts on the request.
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
} satisfies ToolSpec;

export const FIND_TOOL = {
  name: "tripwire_find",
  title: "Find a service",
  description: "Searches the payees that the owner knows, and the service directory.",
  input: strictObject({ query: optional(z.string().max(200)).describe("A few keywords.") }),
  annotations: { readOnlyHint: true, openWorldHint: true },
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

export const AGENT_SPECS: ToolSpec[] = [PAY_TOOL, RECEIPT_TOOL, POLICY_TOOL, FETCH_TOOL, QUOTE_TOOL, FIND_TOOL];
