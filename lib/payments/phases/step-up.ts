import { WALLET } from "@/lib/approvals/approval";
import { messageOf } from "@/lib/core/errors";
import { backoff } from "@/lib/core/retry";
import type { PaymentEngine } from "@/lib/payments/engine";
import type { StepUp, StepUpAnswer, StepUpTicket } from "@/lib/payments/ports";
import { type Asking, type Payment, priceOf } from "@/lib/payments/state/payment";
import type { OwnerAnswer } from "./owner";

const MAX_OPEN_ATTEMPTS = 3;
const SLOWEST_POLL = 5;

export type OwnerNews =
  | { type: "approved" | "declined"; answer: OwnerAnswer }
  | { type: "expired"; reason?: string }
  /** The wallet has a link for the owner, or could not make one this time. */
  | { type: "asked" | "ask_failed"; asking: Asking; lookAgainAt: number }
  | { type: "none"; lookAgainAt: number };

async function open(
  { clock, hideSecrets }: PaymentEngine,
  stepUp: StepUp,
  payment: Payment<"asking">,
): Promise<OwnerNews> {
  const { id: paymentId, payee, intent } = payment;
  const { asking } = payment.details;
  const request = { paymentId, payee, payeeName: intent.payeeName, purpose: intent.purpose };
  try {
    const ticket = await stepUp.open({ ...request, amountMicros: priceOf(payment) });
    const opened = { ...asking, ticket, expiresAt: Math.min(asking.expiresAt, ticket.expiresAt) };
    return { type: "asked", asking: opened, lookAgainAt: clock.now() + stepUp.pollIntervalMs };
  } catch (error) {
    const failedOpens = (asking.failedOpens ?? 0) + 1;
    if (failedOpens === MAX_OPEN_ATTEMPTS)
      return { type: "expired", reason: hideSecrets(`The owner could not be asked: ${messageOf(error)}`) };
    return {
      type: "ask_failed",
      asking: { ...asking, failedOpens },
      lookAgainAt: clock.now() + stepUp.pollIntervalMs * failedOpens,
    };
  }
}

async function poll(
  { clock, hideSecrets }: PaymentEngine,
  stepUp: StepUp,
  asking: Asking,
  ticket: StepUpTicket,
): Promise<OwnerNews> {
  const askedAt = clock.now();
  const reply = await stepUp.check(ticket).catch((): StepUpAnswer => ({ state: "pending" }));
  const holder = { actor: WALLET, how: stepUp.name };
  if (reply.state === "approved") return { type: "approved", answer: { ...holder, sessionId: reply.sessionId } };
  if (reply.state === "declined") return { type: "declined", answer: holder };
  if (reply.state === "failed")
    return {
      type: "expired",
      reason: hideSecrets(`${stepUp.name} gave no approval for this payment: ${reply.reason}`),
    };
  // Only a look that began after the deadline ends it, so an answer given at the last moment is not missed.
  if (reply.state === "expired" || askedAt >= asking.expiresAt) return { type: "expired" };
  const pause = backoff(
    { waitedMs: clock.now() - asking.since },
    stepUp.pollIntervalMs,
    stepUp.pollIntervalMs * SLOWEST_POLL,
  );
  return { type: "none", lookAgainAt: Math.min(clock.now() + pause, asking.expiresAt) };
}

/** Asks through the wallet, where it has a step-up. An answer on the dashboard arrives as a request, so there this only watches the time. */
export async function hearFromOwner(engine: PaymentEngine, payment: Payment<"asking">): Promise<OwnerNews> {
  const { asking } = payment.details;
  const wallet = asking.via === "wallet" ? engine.ports.stepUp : undefined;
  if (wallet && asking.ticket) return poll(engine, wallet, asking, asking.ticket);
  if (engine.clock.now() >= asking.expiresAt) return { type: "expired" };
  return wallet ? open(engine, wallet, payment) : { type: "none", lookAgainAt: asking.expiresAt };
}
