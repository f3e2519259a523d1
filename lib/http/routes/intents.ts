import { TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import { parseInput, strictObject } from "@/lib/core/validation";
import { quoteFor } from "@/lib/gateway/quote";
import { priceQuoteSchema, writtenRequestSchema } from "@/lib/gateway/quote-schema";
import { MAX_INTENT_BYTES } from "@/lib/http/body";
import { route } from "@/lib/http/route";
import { type IntentRequest, intentRequestSchema } from "@/lib/ladder/intent";
import { submitIntent } from "@/lib/payments/lifecycle";
import { fullReceipt } from "@/lib/payments/receipts/responses";
import { receiptSchema, STATUSES } from "@/lib/payments/receipts/schema";
import { waitForPayment } from "@/lib/payments/receipts/wait";
import { z } from "zod";
import { agentIdFor, onlyAgent, paysWithOwnerToken } from "./callers";

const MAX_WAIT_SECONDS = 60;
const WAIT_ADVICE = `must be a number of seconds from 0 to ${MAX_WAIT_SECONDS}`;

export const waitQuerySchema = strictObject({
  wait: z.coerce
    .number(WAIT_ADVICE)
    .min(0, WAIT_ADVICE)
    .max(MAX_WAIT_SECONDS, WAIT_ADVICE)
    .optional()
    .describe("Seconds to wait for the answer."),
});

function withHeaderKey(body: IntentRequest, header: string | null): IntentRequest {
  if (!header) return body;
  const requestKey = parseInput(intentRequestSchema.shape.requestKey, header, "The Idempotency-Key header");
  if (body.requestKey === undefined || body.requestKey === requestKey) return { ...body, requestKey };
  throw new TripwireError(
    "invalid_request",
    "The Idempotency-Key header and requestKey differ. Send one of them, or the same in both.",
  );
}

export const submit = route("POST /api/intents", {
  summary: "Ask to pay. A repeat of a request key answers 200 with the first payment.",
  access: "agent",
  status: 202,
  maxBodyBytes: MAX_INTENT_BYTES,
  body: intentRequestSchema,
  query: waitQuerySchema,
  response: z.object({
    id: z.string(),
    receipt: z.string().describe("The receipt's path."),
    status: z.enum(STATUSES),
    duplicate: z.literal(true).optional(),
    result: receiptSchema.optional().describe("Present when `wait` was given."),
  }),
  terms: ({ request, body }) => withHeaderKey(body, request.headers.get("idempotency-key")),
  loosens: { action: "pay as this agent", when: ({ runtime, caller }) => paysWithOwnerToken(runtime, caller) },
  async handle({ runtime, caller, body, query: { wait }, terms: intent, json }) {
    const { payment: stored, duplicate } = await submitIntent(
      runtime,
      intent,
      agentIdFor(runtime, caller, body.agentId),
      undefined,
      caller.role !== "agent" && paysWithOwnerToken(runtime, caller) ? caller : undefined,
    );
    const payment = await waitForPayment(runtime, stored, (wait ?? 0) * SECOND);
    const { id, status } = payment;
    const result = wait === undefined ? undefined : await fullReceipt(runtime, payment, caller.role);
    return json(
      { id, duplicate: duplicate || undefined, receipt: `/api/receipts/${id}`, status, result },
      { status: duplicate ? 200 : 202 },
    );
  },
});

export const postQuote = route("POST /api/quote", {
  summary: "What a request would cost. It is sent to the merchant unpaid; nothing is paid or reserved.",
  access: "agent",
  maxBodyBytes: MAX_INTENT_BYTES,
  body: writtenRequestSchema,
  response: priceQuoteSchema,
  loosens: false,
  handle: ({ runtime, caller, body, request }) =>
    quoteFor(runtime, onlyAgent(caller) ?? caller.id, body, request.signal),
});
