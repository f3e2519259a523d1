import { messageOf } from "@/lib/core/errors";
import { tellOwner } from "./climb";
import { backoff, commit, rest } from "@/lib/payments/state/commit";
import type { Firewall } from "@/lib/payments/engine";
import { approved, declined, unanswered } from "./owner-answer";
import { type Asking, type Payment, priceOf, withStory } from "@/lib/payments/state/payment";
import type { StepUp, StepUpAnswer, StepUpTicket } from "@/lib/payments/ports";
import { restingUntil } from "@/lib/payments/state/transitions";

const MAX_OPEN_ATTEMPTS = 3;
const SLOWEST_POLL = 5;

function giveUp(firewall: Firewall, payment: Payment, reason?: string): Promise<Payment> {
  return commit(firewall, payment, "expired", (work) =>
    unanswered(work, payment, reason && firewall.hideSecrets(reason)),
  );
}

async function openStepUp(firewall: Firewall, stepUp: StepUp, payment: Payment, asking: Asking): Promise<Payment> {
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
      return giveUp(firewall, payment, `The owner could not be asked: ${messageOf(error)}`);
    const retrying = withStory(payment, { asking: { ...asking, failedOpens } });
    return commit(firewall, payment, "ask_failed", ({ tx }) =>
      restingUntil(retrying, tx.now + stepUp.pollIntervalMs * failedOpens),
    );
  }
  const opened = { ...asking, ticket, expiresAt: Math.min(asking.expiresAt, ticket.expiresAt) };
  return commit(firewall, payment, "asked", async (work) =>
    restingUntil(await tellOwner(work, payment, opened), work.tx.now + stepUp.pollIntervalMs),
  );
}

async function pollStepUp(
  firewall: Firewall,
  stepUp: StepUp,
  payment: Payment,
  asking: Asking,
  ticket: StepUpTicket,
): Promise<Payment> {
  const askedAt = firewall.clock.now();
  const answer = await stepUp.check(ticket).catch((): StepUpAnswer => ({ state: "pending" }));
  const owner = { actor: "owner", how: stepUp.name };
  switch (answer.state) {
    case "approved":
      return commit(firewall, payment, "approved", (work) =>
        approved(work, payment, { ...owner, sessionId: answer.sessionId }),
      );
    case "declined":
      return commit(firewall, payment, "declined", (work) => declined(work, payment, owner));
    case "failed":
      return giveUp(firewall, payment, `${stepUp.name} gave no approval for this payment: ${answer.reason}`);
    case "expired":
      return giveUp(firewall, payment);
    case "pending": {
      // Only a look that began after the deadline ends it, so an answer given at the last moment is not missed.
      if (askedAt >= asking.expiresAt) return giveUp(firewall, payment);
      const now = firewall.clock.now();
      const pause = backoff(now - asking.since, stepUp.pollIntervalMs, stepUp.pollIntervalMs * SLOWEST_POLL);
      return rest(firewall, payment, Math.min(now + pause, asking.expiresAt));
    }
  }
}

/** Tier 3. An answer on the dashboard arrives as a request, so there this only ends the wait. */
export function runOwner(firewall: Firewall, payment: Payment): Promise<Payment> {
  const { stepUp } = firewall.ports;
  const { asking } = payment.story;
  const wallet = asking?.via === "wallet" ? stepUp : undefined;
  if (wallet && asking?.ticket) return pollStepUp(firewall, wallet, payment, asking, asking.ticket);
  if (!asking || firewall.clock.now() >= asking.expiresAt) return giveUp(firewall, payment);
  return wallet ? openStepUp(firewall, wallet, payment, asking) : rest(firewall, payment, asking.expiresAt);
}
