import { messageOf } from "@/lib/core/errors";
import { screenResponse } from "@/lib/payments/receipts/responses";
import { commit, commitAnswer } from "@/lib/payments/state/commit";
import { type PaymentEngine, railFor, type Work } from "@/lib/payments/engine";
import { LEASE_MS, type Payment, type Sending, withDetails } from "@/lib/payments/state/payment";
import type { RailOutcome } from "@/lib/payments/rail";
import { LeaseLost } from "@/lib/payments/state/save";
import { recordRailOutcome, withOutcome } from "./settle";
import { ruleInputAround } from "@/lib/payments/limits/facts";
import { continuing, parked } from "@/lib/payments/state/transitions";
import { objectionsNow } from "./start";

const MAX_AUTOMATIC_ATTEMPTS = 3;

/** Commits to sending the saved request once more. */
export function sendingAgain(payment: Payment, sent: Sending, now: number): Payment {
  return continuing(
    withDetails(payment, { sending: { ...sent, lastSentAt: now, attempts: sent.attempts + 1 } }),
    "send",
    now,
  );
}

/** Commits what the rail answered. Proof of payment is booked even by a worker that has lost its lease. */
export async function settle(engine: PaymentEngine, payment: Payment, outcome: RailOutcome): Promise<Payment> {
  const screened = await screenResponse(engine, payment, outcome.response);
  try {
    return await commitAnswer(engine, payment, "settled", (work) => withOutcome(work, payment, outcome, screened));
  } catch (error) {
    if (outcome.state !== "paid" || !(error instanceof LeaseLost)) throw error;
    await engine.db.write((tx) => recordRailOutcome(engine, tx, payment.id, outcome, screened));
    throw error;
  }
}

/** A send whose worker died may or may not have left. It is repeated only where that cannot pay twice and is still allowed. */
async function afterInterruption(work: Work, payment: Payment, sent: Sending): Promise<Payment> {
  const rail = railFor(work.engine, payment.kind);
  if (rail?.resendIsSafe && sent.attempts < MAX_AUTOMATIC_ATTEMPTS) {
    const objections = objectionsNow(await ruleInputAround(work, payment), payment);
    if (objections.length === 0) return sendingAgain(payment, sent, work.tx.now);
    if (objections.some(({ code }) => code === "halted")) return parked(payment);
  }
  const error = "Tripwire stopped while this payment was being sent, before it heard the outcome.";
  return withOutcome(work, payment, { state: "unknown", stillRunning: true, errorCode: "interrupted", error });
}

export async function runSend(engine: PaymentEngine, payment: Payment, resumed: boolean): Promise<Payment> {
  const rail = railFor(engine, payment.kind);
  const sent = payment.details.sending;
  if (!sent) throw new Error(`${payment.id} has no saved request to send`);
  // After a stall this long, another worker may have called the payment unknown and the owner may have ruled on it.
  const stalled = engine.clock.now() - sent.lastSentAt >= LEASE_MS;
  if (resumed || stalled || !rail)
    return commit(engine, payment, "recovered", (work) => afterInterruption(work, payment, sent));

  const outcome = await rail
    .send(sent.prepared, sent.attempts === 1 ? "first" : "repeat")
    .catch((error: unknown): RailOutcome => ({ state: "unknown", stillRunning: true, error: messageOf(error) }));
  return settle(engine, payment, outcome);
}
