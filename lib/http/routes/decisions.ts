import { isTripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import { optional, strictObject } from "@/lib/core/validation";
import { route } from "@/lib/http/route";
import type { Role } from "@/lib/identity/principal";
import {
  answerStepUp,
  approvalTerms,
  assertAnswerable,
  assertCanBeMarkedNotPaid,
  assertUnconfirmed,
  cancelPayment,
  declinePayment,
  giveFeedback,
  recheckPayment,
  resolvePayment,
} from "@/lib/payments/actions";
import type { PaymentEngine } from "@/lib/payments/engine";
import { receiptOf } from "@/lib/payments/receipts/receipt";
import { fullReceipt } from "@/lib/payments/receipts/responses";
import { receiptSchema } from "@/lib/payments/receipts/schema";
import { waitForPayment } from "@/lib/payments/receipts/wait";
import { isHeld, type Payment } from "@/lib/payments/state/payment";
import { findPayment, findPayments } from "@/lib/payments/state/rows";
import { z } from "zod";
import { onlyAgent, paymentFor } from "./callers";
import { noteSchema } from "./fields";
import { waitQuerySchema } from "./intents";
import { requireRole } from "@/lib/http/guards/identify";
import { positiveUsdSchema } from "@/lib/core/money/schema";

const RECHECK_WAIT_MS = 25 * SECOND;
const MAX_RESOLVED_AT_ONCE = 500;
const MAX_APPROVED_AT_ONCE = 200;

const refusedSchema = z.array(z.object({ id: z.string(), error: z.string() }));
export type Refused = z.output<typeof refusedSchema>;

/** The payment once no worker has it in hand: it has ended, or waits for someone. */
function atRest(engine: PaymentEngine, payment: Payment, timeoutMs: number): Promise<Payment> {
  return waitForPayment(engine, payment, timeoutMs, { until: (latest) => !isHeld(latest) });
}

type Result = Payment | Refused[number];

/** One payment's refusal is reported beside the others, and does not stop them. */
function refusalOf(id: string, error: unknown): Result {
  if (!isTripwireError(error)) throw error;
  return { id, error: error.message };
}

const paymentsIn = (results: Result[]): Payment[] => results.flatMap((result) => ("error" in result ? [] : result));
const refusedIn = (results: Result[]): Refused => results.filter((result) => "error" in result);
const manySchema = z.object({ receipts: z.array(receiptSchema), refused: refusedSchema });

async function allAtRest(engine: PaymentEngine, results: Result[], timeoutMs: number, role: Role): Promise<object> {
  const rested = await Promise.all(paymentsIn(results).map((payment) => atRest(engine, payment, timeoutMs)));
  return { receipts: rested.map((payment) => receiptOf(payment, role)), refused: refusedIn(results) };
}

/** Not strict: these routes have always let any body pass. */
const withNote = z.object({ note: noteSchema }).optional();

/** What the owner decides about an unconfirmed payment is void once it has been sent again. */
function timesSent(payment: Payment): number {
  assertUnconfirmed(payment);
  return payment.details.sending?.attempts ?? 0;
}

async function timesEachSent({ db }: PaymentEngine, ids: string[]): Promise<[id: string, times: number][]> {
  return (await findPayments(db.read, ids)).map(({ id, details }) => [id, details.sending?.attempts ?? 0]);
}

export const stepUp = route("POST /api/stepup/:id", {
  summary:
    "Approve or decline a payment that waits for a person. Under a quorum it waits on until enough have approved.",
  access: "operator",
  body: strictObject({
    answer: z.enum(["approved", "declined"]),
    rotating: optional(z.boolean()).describe("With an approval: this payee issues a new wallet each time."),
    dailyGrantUsd: optional(positiveUsdSchema).describe(
      "With an approval: this payee may be paid up to this much a day without a check or a question.",
    ),
    terms: optional(z.string().max(100)).describe(
      "As the page drew them. An approval of changed terms is refused as stale.",
    ),
    note: noteSchema,
  }),
  query: waitQuerySchema,
  response: receiptSchema,
  async terms({ runtime, caller, params, body }) {
    // A grant and a rotating wallet reach beyond this payment, and so beyond an approver's limit.
    if (body.answer === "approved") requireRole(caller, body.rotating || body.dailyGrantUsd ? "owner" : "approver");
    const payment = await paymentFor(runtime, caller, params.id);
    assertAnswerable(payment, runtime.clock.now());
    return body.terms ?? approvalTerms(payment);
  },
  loosens: { action: "approve this payment", when: ({ body }) => body.answer === "approved" },
  async handle({ runtime, caller, params, query, body, terms, approval }) {
    const answered = await answerStepUp(runtime, params.id, { ...body, terms, ...approval });
    return fullReceipt(runtime, await atRest(runtime, answered, (query.wait ?? 0) * SECOND), caller.role);
  },
});

export const approveMany = route("POST /api/stepup", {
  summary: "Approve many waiting payments with one passkey. One that is refused does not stop the rest.",
  access: "approver",
  query: waitQuerySchema,
  body: strictObject({
    payments: z
      .array(strictObject({ id: z.string().max(60), terms: optional(z.string().max(100)) }))
      .min(1)
      .max(MAX_APPROVED_AT_ONCE),
  }),
  response: manySchema,
  async terms({ runtime, caller, body }) {
    const asked = new Map(body.payments.map(({ id, terms }) => [id, terms]));
    const current = async (id: string): Promise<string> => approvalTerms(await paymentFor(runtime, caller, id));
    return Promise.all([...asked].map(async ([id, terms]) => ({ id, terms: terms ?? (await current(id)) })));
  },
  loosens: { action: "approve these payments" },
  async handle({ runtime, caller, query, terms: asked, approval }) {
    const results: Result[] = [];
    for (const { id, terms } of asked) {
      const answering = answerStepUp(runtime, id, { answer: "approved", terms, ...approval });
      const result = await answering.catch((error) => refusalOf(id, error));
      // An earlier approval may have released it, and then where it stands is the news.
      const found = "error" in result ? await findPayment(runtime.db.read, id) : undefined;
      results.push(found && found.state !== "asking" ? found : result);
    }
    return allAtRest(runtime, results, (query.wait ?? 0) * SECOND, caller.role);
  },
});

export const decline = route("POST /api/receipts/:id/decline", {
  summary: "Decline a payment that waits for the owner, even at the wallet's link.",
  access: "operator",
  body: withNote,
  loosens: false,
  response: receiptSchema,
  handle: async ({ runtime, caller, params, body, approval }) =>
    fullReceipt(runtime, await declinePayment(runtime, params.id, { ...approval, note: body?.note }), caller.role),
});

export const cancel = route("POST /api/receipts/:id/cancel", {
  summary: "End a payment that has not started paying.",
  access: "agent",
  body: withNote,
  loosens: false,
  response: receiptSchema,
  handle: async ({ runtime, caller, params, body }) =>
    fullReceipt(
      runtime,
      await cancelPayment(runtime, params.id, caller.id, onlyAgent(caller), body?.note),
      caller.role,
    ),
});

export const recheck = route("POST /api/receipts/:id/recheck", {
  summary: "Ask the rail again about an unconfirmed payment, with the same key.",
  access: "owner",
  body: withNote,
  response: receiptSchema,
  terms: async ({ runtime, caller, params }) => timesSent(await paymentFor(runtime, caller, params.id)),
  loosens: { action: "send this payment again" },
  async handle({ runtime, caller, params, body }) {
    const asking = await recheckPayment(runtime, params.id, caller.id, body?.note);
    return fullReceipt(runtime, await atRest(runtime, asking, RECHECK_WAIT_MS), "owner");
  },
});

export const recheckMany = route("POST /api/receipts/recheck", {
  summary: "Ask again about many unconfirmed payments with one passkey. One that is refused does not stop the rest.",
  access: "owner",
  body: strictObject({ ids: z.array(z.string().max(60)).min(1).max(MAX_APPROVED_AT_ONCE) }),
  response: manySchema,
  terms: ({ runtime, body }) => timesEachSent(runtime, body.ids),
  loosens: { action: "send these payments again" },
  async handle({ runtime, caller, body }) {
    const results: Result[] = [];
    for (const id of new Set(body.ids))
      results.push(await recheckPayment(runtime, id, caller.id).catch((error) => refusalOf(id, error)));
    return allAtRest(runtime, results, RECHECK_WAIT_MS, "owner");
  },
});

export const resolve = route("POST /api/receipts/:id/resolve", {
  summary: "Mark an unconfirmed payment paid or not paid.",
  access: "owner",
  body: strictObject({ answer: z.enum(["paid", "not_paid"]), note: noteSchema }),
  response: receiptSchema,
  async terms({ runtime, caller, params, body }) {
    const payment = await paymentFor(runtime, caller, params.id);
    if (body.answer === "not_paid") assertCanBeMarkedNotPaid(payment, runtime.clock.now());
    return timesSent(payment);
  },
  // "Not paid" frees its reserve, and either answer lets the agent buy the same thing again unasked.
  loosens: { action: "mark this payment paid or not paid" },
  handle: async ({ runtime, caller, params, body }) =>
    fullReceipt(runtime, await resolvePayment(runtime, params.id, body.answer, caller.id, body.note), "owner"),
});

export const resolveMany = route("POST /api/receipts/resolve", {
  summary: "Mark many unconfirmed payments paid or not paid. One that is refused does not stop the rest.",
  access: "owner",
  body: strictObject({
    ids: z.array(z.string().max(60)).min(1).max(MAX_RESOLVED_AT_ONCE),
    answer: z.enum(["paid", "not_paid"]),
  }),
  response: z.object({ resolved: z.array(z.string()), refused: refusedSchema }),
  terms: ({ runtime, body }) => timesEachSent(runtime, body.ids),
  loosens: { action: "mark these payments paid or not paid" },
  async handle({ runtime, caller, body }) {
    const resolveOne = (id: string): Promise<Result> =>
      resolvePayment(runtime, id, body.answer, caller.id).catch((error) => refusalOf(id, error));
    const results = await Promise.all([...new Set(body.ids)].map(resolveOne));
    return { resolved: paymentsIn(results).map(({ id }) => id), refused: refusedIn(results) };
  },
});

export const feedback = route("POST /api/receipts/:id/feedback", {
  summary: "Report a problem with a paid payment, or say that a blocked one was fine.",
  access: "owner",
  body: strictObject({ answer: z.enum(["problem", "fine"]), note: noteSchema }),
  response: receiptSchema,
  // A clean signal raises the payee's thresholds.
  loosens: { action: "vouch for this payment", when: ({ body }) => body.answer === "fine" },
  handle: async ({ runtime, caller, params, body }) =>
    fullReceipt(runtime, await giveFeedback(runtime, params.id, body.answer, caller.id, body.note), "owner"),
});
