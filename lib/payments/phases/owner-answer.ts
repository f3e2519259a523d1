import { isoTime } from "@/lib/core/time";
import { approvePayee } from "@/lib/payees/approved";
import { signalTrust } from "@/lib/payees/records";
import { climbFrom, creditPayee } from "./climb";
import type { Work } from "@/lib/payments/engine";
import { codesOf, type Payment, withDetails } from "@/lib/payments/state/payment";
import type { Step } from "@/lib/payments/receipts/schema";
import { withStep } from "@/lib/payments/state/steps";
import { blockedBy } from "@/lib/payments/state/transitions";

export interface OwnerAnswer {
  actor: string;
  /** How the owner showed it was them: "passkey", "sign-in", or the wallet's name. */
  how: string;
  sessionId?: string;
}

export function ownerStep(
  { engine, tx }: Work,
  { details }: Payment,
  verdict: Pick<Step, "outcome" | "codes" | "reasons" | "detail">,
): Step {
  const latencyMs = Math.max(0, tx.now - (details.asking?.since ?? tx.now));
  const mode = engine.live ? "live" : "mock";
  return { tier: 3, name: "Owner", kind: "human", ...verdict, costUsd: 0, latencyMs, mode, at: isoTime(tx.now) };
}

export async function approved(work: Work, payment: Payment, { actor, how, sessionId }: OwnerAnswer): Promise<Payment> {
  const { engine, tx } = work;
  if (!payment.listed) await approvePayee(engine, tx, { payee: payment.payee, name: payment.intent.payeeName }, actor);
  const detail = { by: actor, how, requestId: payment.details.asking?.ticket?.requestId };
  const step = ownerStep(work, payment, {
    outcome: "pass",
    codes: [],
    reasons: [`The owner approved it (${how}).`],
    detail,
  });
  const passed = withStep(await creditPayee(work, payment, actor), step);
  return climbFrom(
    work,
    withDetails(passed, { asking: undefined, approval: { codes: codesOf(payment), sessionId } }),
    3,
    "pass",
  );
}

export async function declined(work: Work, payment: Payment, { actor, how }: OwnerAnswer): Promise<Payment> {
  await signalTrust(work.engine, work.tx, payment.payeeGroup, { type: "incident" }, { actor, paymentId: payment.id });
  const reasons = ["The owner declined it."];
  const step = ownerStep(work, payment, { outcome: "block", codes: ["declined"], reasons, detail: { by: actor, how } });
  return blockedBy(payment, step, work.tx.now);
}

/** No answer blocks the payment and says nothing about the payee: the owner may have been asleep. */
export function unanswered(work: Work, payment: Payment, reason = "The owner did not answer in time."): Payment {
  return blockedBy(
    payment,
    ownerStep(work, payment, { outcome: "block", codes: ["expired"], reasons: [reason] }),
    work.tx.now,
  );
}
