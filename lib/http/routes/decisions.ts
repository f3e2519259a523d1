import { z } from "zod";
import { SECOND } from "@/lib/core/time";
import { optional, strictObject } from "@/lib/core/validation";
import { confirmOwner } from "@/lib/http/guards/confirm-owner";
import { route } from "@/lib/http/route";
import { actorOf } from "@/lib/identity/caller";
import {
  answerStepUp,
  approvalTerms,
  assertAnswerable,
  assertCanBeMarkedNotPaid,
  cancelPayment,
  declinePayment,
  giveFeedback,
  recheckPayment,
  resolvePayment,
} from "@/lib/payments/actions";
import { receiptOf } from "@/lib/payments/receipts/receipt";
import { receiptSchema } from "@/lib/payments/receipts/schema";
import { waitForPayment } from "@/lib/payments/receipts/wait";
import { isHeld } from "@/lib/payments/state/lease";
import { onlyAgent, paymentFor } from "./callers";

const RECHECK_WAIT_MS = 25 * SECOND;

export const stepUp = route(
  {
    method: "POST",
    path: "/api/stepup/:id",
    summary: "Approve or decline a payment that waits for the owner.",
    access: "owner",
    body: strictObject({
      answer: z.enum(["approved", "declined"]),
      rotating: optional(z.boolean()).describe("With an approval: this payee issues a new wallet each time."),
      terms: optional(z.string().max(100)).describe(
        "As the page drew them. An approval of changed terms is refused as stale.",
      ),
    }),
    response: receiptSchema,
  },
  async (context) => {
    const { runtime, caller, params, body } = context;
    const payment = await paymentFor(runtime, caller, params.id);
    assertAnswerable(payment, runtime.clock.now());
    const actor = actorOf(caller);
    if (body.answer === "declined") {
      return receiptOf(await answerStepUp(runtime, payment.id, { answer: "declined", actor, how: "sign-in" }), "owner");
    }
    const approval = { terms: body.terms ?? approvalTerms(payment), rotating: body.rotating };
    const { method: how } = await confirmOwner(context, { action: "approve this payment", binding: approval });
    return receiptOf(await answerStepUp(runtime, payment.id, { answer: "approved", ...approval, actor, how }), "owner");
  },
);

export const decline = route(
  {
    method: "POST",
    path: "/api/receipts/:id/decline",
    summary: "Decline a payment that waits for the owner, even at the wallet's link.",
    access: "owner",
    response: receiptSchema,
  },
  async ({ runtime, caller, params }) =>
    receiptOf(await declinePayment(runtime, params.id, { actor: actorOf(caller), how: "sign-in" }), "owner"),
);

export const cancel = route(
  {
    method: "POST",
    path: "/api/receipts/:id/cancel",
    summary: "End a payment that has not started paying.",
    access: "agent",
    response: receiptSchema,
  },
  async ({ runtime, caller, params }) =>
    receiptOf(await cancelPayment(runtime, params.id, actorOf(caller), onlyAgent(caller)), caller.role),
);

export const recheck = route(
  {
    method: "POST",
    path: "/api/receipts/:id/recheck",
    summary: "Ask the rail again about an unconfirmed payment, with the same key.",
    access: "owner",
    response: receiptSchema,
  },
  async ({ runtime, caller, params }) => {
    const asking = await recheckPayment(runtime, params.id, actorOf(caller));
    return receiptOf(
      await waitForPayment(runtime, asking, RECHECK_WAIT_MS, { until: (payment) => !isHeld(payment) }),
      "owner",
    );
  },
);

export const resolve = route(
  {
    method: "POST",
    path: "/api/receipts/:id/resolve",
    summary: "Mark an unconfirmed payment paid or not paid.",
    access: "owner",
    body: strictObject({ answer: z.enum(["paid", "not_paid"]) }),
    response: receiptSchema,
  },
  async (context) => {
    const { runtime, caller, params, body } = context;
    if (body.answer === "not_paid") {
      const payment = await paymentFor(runtime, caller, params.id);
      assertCanBeMarkedNotPaid(payment, runtime.clock.now());
      await confirmOwner(context, {
        action: "mark this payment not paid",
        binding: [payment.id, payment.details.sending?.attempts],
      });
    }
    return receiptOf(await resolvePayment(runtime, params.id, body.answer, actorOf(caller)), "owner");
  },
);

export const feedback = route(
  {
    method: "POST",
    path: "/api/receipts/:id/feedback",
    summary: "Report a problem with a paid payment, or say that a blocked one was fine.",
    access: "owner",
    body: strictObject({ answer: z.enum(["problem", "fine"]) }),
    response: receiptSchema,
  },
  async (context) => {
    const { runtime, caller, params, body } = context;
    // A clean signal raises the payee's thresholds, which loosens control.
    if (body.answer === "fine") await confirmOwner(context, { action: "vouch for this payment", binding: params.id });
    return receiptOf(await giveFeedback(runtime, params.id, body.answer, actorOf(caller)), "owner");
  },
);
