import { messageOf } from "@/lib/core/errors";
import { screenResponse } from "@/lib/payments/receipts/responses";
import { commit, commitAnswer } from "@/lib/payments/state/commit";
import { type Firewall, railFor, type Work } from "@/lib/payments/engine";
import { LEASE_MS, type Payment, type Sending, withStory } from "@/lib/payments/state/payment";
import type { RailOutcome } from "@/lib/payments/rail";
import { LeaseLost } from "@/lib/payments/state/save";
import { recordRailOutcome, withOutcome } from "./settle";
import { situationAround } from "@/lib/payments/limits/facts";
import { continuing, parked } from "@/lib/payments/state/transitions";
import { objectionsNow } from "./start";

const MAX_AUTOMATIC_ATTEMPTS = 3;

/** Commits to sending the saved request once more. */
export function sendingAgain(payment: Payment, sent: Sending, now: number): Payment {
  return continuing(
    withStory(payment, { sending: { ...sent, lastSentAt: now, attempts: sent.attempts + 1 } }),
    "send",
    now,
  );
}

/** Commits what the rail answered. Proof of payment is booked even by a worker that has lost its lease. */
export async function settle(firewall: Firewall, payment: Payment, outcome: RailOutcome): Promise<Payment> {
  const bought = await screenResponse(firewall, payment, outcome.response);
  try {
    return await commitAnswer(firewall, payment, "settled", (work) => withOutcome(work, payment, outcome, bought));
  } catch (error) {
    if (outcome.state !== "paid" || !(error instanceof LeaseLost)) throw error;
    await firewall.db.write((tx) => recordRailOutcome(firewall, tx, payment.id, outcome, bought));
    throw error;
  }
}

/** A send whose worker died may or may not have left. It is repeated only where that cannot pay twice and is still allowed. */
async function afterInterruption(work: Work, payment: Payment, sent: Sending): Promise<Payment> {
  const rail = railFor(work.firewall, payment.kind);
  if (rail?.resendIsSafe && sent.attempts < MAX_AUTOMATIC_ATTEMPTS) {
    const objections = objectionsNow(await situationAround(work, payment), payment);
    if (objections.length === 0) return sendingAgain(payment, sent, work.tx.now);
    if (objections.some(({ code }) => code === "halted")) return parked(payment);
  }
  const error = "Tripwire stopped while this payment was being sent, before it heard the outcome.";
  return withOutcome(work, payment, { state: "unknown", stillRunning: true, errorCode: "interrupted", error });
}

export async function runSend(firewall: Firewall, payment: Payment, resumed: boolean): Promise<Payment> {
  const rail = railFor(firewall, payment.kind);
  const sent = payment.story.sending;
  if (!sent) throw new Error(`${payment.id} has no saved request to send`);
  // After a stall this long, another worker may have called the payment unknown and the owner may have ruled on it.
  const stalled = firewall.clock.now() - sent.lastSentAt >= LEASE_MS;
  if (resumed || stalled || !rail)
    return commit(firewall, payment, "recovered", (work) => afterInterruption(work, payment, sent));

  const outcome = await rail
    .send(sent.prepared, sent.attempts === 1 ? "first" : "repeat")
    .catch((error: unknown): RailOutcome => ({ state: "unknown", stillRunning: true, error: messageOf(error) }));
  return settle(firewall, payment, outcome);
}
