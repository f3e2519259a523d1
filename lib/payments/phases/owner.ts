import { messageOf } from "@/lib/core/errors";
import { tellOwner } from "./climb";
import { backoff, commit, rest } from "@/lib/payments/state/commit";
import type { PaymentEngine } from "@/lib/payments/engine";
import { approved, declined, unanswered } from "./owner-answer";
import { type Asking, type Payment, priceOf, withDetails } from "@/lib/payments/state/payment";
import type { StepUp, StepUpAnswer, StepUpTicket } from "@/lib/payments/ports";
import { restingUntil } from "@/lib/payments/state/transitions";

const MAX_OPEN_ATTEMPTS = 3;
const SLOWEST_POLL = 5;

function giveUp(engine: PaymentEngine, payment: Payment, reason?: string): Promise<Payment> {
  return commit(engine, payment, "expired", (work) => unanswered(work, payment, reason && engine.hideSecrets(reason)));
}

async function openStepUp(engine: PaymentEngine, stepUp: StepUp, payment: Payment, asking: Asking): Promise<Payment> {
  const { id: paymentId, payee, intent } = payment;
  const request = {
    paymentId,
    payee,
    payeeName: intent.payeeName,
    purpose: intent.purpose,
    amountMicros: priceOf(payment),
  };
  let ticket: StepUpTicket;
  try {
    ticket = await stepUp.open(request);
  } catch (error) {
    const failedOpens = (asking.failedOpens ?? 0) + 1;
    if (failedOpens === MAX_OPEN_ATTEMPTS)
      return giveUp(engine, payment, `The owner could not be asked: ${messageOf(error)}`);
    const retrying = withDetails(payment, { asking: { ...asking, failedOpens } });
    return commit(engine, payment, "ask_failed", ({ tx }) =>
      restingUntil(retrying, tx.now + stepUp.pollIntervalMs * failedOpens),
    );
  }
  const opened = { ...asking, ticket, expiresAt: Math.min(asking.expiresAt, ticket.expiresAt) };
  return commit(engine, payment, "asked", async (work) =>
    restingUntil(await tellOwner(work, payment, opened), work.tx.now + stepUp.pollIntervalMs),
  );
}

async function pollStepUp(
  engine: PaymentEngine,
  stepUp: StepUp,
  payment: Payment,
  asking: Asking,
  ticket: StepUpTicket,
): Promise<Payment> {
  const askedAt = engine.clock.now();
  const answer = await stepUp.check(ticket).catch((): StepUpAnswer => ({ state: "pending" }));
  const owner = { actor: "owner", how: stepUp.name };
  switch (answer.state) {
    case "approved":
      return commit(engine, payment, "approved", (work) =>
        approved(work, payment, { ...owner, sessionId: answer.sessionId }),
      );
    case "declined":
      return commit(engine, payment, "declined", (work) => declined(work, payment, owner));
    case "failed":
      return giveUp(engine, payment, `${stepUp.name} gave no approval for this payment: ${answer.reason}`);
    case "expired":
      return giveUp(engine, payment);
    case "pending": {
      // Only a look that began after the deadline ends it, so an answer given at the last moment is not missed.
      if (askedAt >= asking.expiresAt) return giveUp(engine, payment);
      const now = engine.clock.now();
      const pause = backoff(now - asking.since, stepUp.pollIntervalMs, stepUp.pollIntervalMs * SLOWEST_POLL);
      return rest(engine, payment, Math.min(now + pause, asking.expiresAt));
    }
  }
}

/** Tier 3. An answer on the dashboard arrives as a request, so there this only ends the wait. */
export function runOwner(engine: PaymentEngine, payment: Payment): Promise<Payment> {
  const { stepUp } = engine.ports;
  const { asking } = payment.details;
  const wallet = asking?.via === "wallet" ? stepUp : undefined;
  if (wallet && asking?.ticket) return pollStepUp(engine, wallet, payment, asking, asking.ticket);
  if (!asking || engine.clock.now() >= asking.expiresAt) return giveUp(engine, payment);
  return wallet ? openStepUp(engine, wallet, payment, asking) : rest(engine, payment, asking.expiresAt);
}
