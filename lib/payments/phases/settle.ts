import { payeeWithin } from "@/lib/payees/records";
import { alertOf } from "@/lib/payments/alerts";
import { type PaymentEngine, railFor, withoutSecrets, type Work } from "@/lib/payments/engine";
import { type OutcomeOf, type RailEvidence, type RailOutcome, REFERENCES, REMARKS } from "@/lib/payments/rail";
import {
  chargedNothing,
  merchantFailed,
  type Payment,
  priceOf,
  type Result,
  withDetails,
} from "@/lib/payments/state/payment";
import { signalPayee } from "./trust";

/** Remarks go when the rail reports another state. */
function evidenceAfter(earlier: Result | undefined, outcome: RailOutcome): RailEvidence {
  const remarksStand =
    (earlier?.state === outcome.state && outcome.state !== "in_transit") || outcome.state === "unknown";
  const entries = [
    ...REFERENCES.map((name) => [name, outcome[name] ?? earlier?.[name]]),
    ...REMARKS.map((name) => [name, outcome[name] ?? (remarksStand ? earlier?.[name] : undefined)]),
  ];
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as RailEvidence;
}

export function withResult({ engine }: Work, payment: Payment, outcome: RailOutcome, extra?: Partial<Result>): Payment {
  const { result: earlier, approval } = payment.details;
  const rail = railFor(engine, payment.kind);
  const result: Result = {
    ...(approval?.sessionId && { sessionId: approval.sessionId }),
    ...withoutSecrets(engine, evidenceAfter(earlier, outcome)),
    state: outcome.state,
    rail: earlier?.rail ?? rail?.name ?? "none",
    mode: earlier?.mode ?? rail?.mode ?? "live",
    ...extra,
  };
  return withDetails(payment, { result });
}

/** Books what was really paid, and tells the owner of anything odd about it. */
export async function bookPaid(work: Work, payment: Payment, outcome: OutcomeOf<"paid">): Promise<Payment> {
  const countedMicros =
    outcome.amountMicros ?? (payment.status === "approved" ? payment.countedMicros : priceOf(payment));
  const booked = { ...withResult(work, payment, outcome), code: null, countedMicros } as Payment;
  if (payment.status === "blocked") await alertOf(work, "paid_late", booked);
  if (outcome.errorCode === "unexpected_payer") await alertOf(work, "unexpected_payer", booked);
  if (payment.kind === "purchase" && countedMicros > priceOf(payment) && payment.details.result?.state !== "paid") {
    await signalPayee(work, payment, { type: "overcharged" });
    await alertOf(work, "overcharged", booked);
  }
  return booked;
}

/** A paid payment is never sent again. Without its request and its quote's terms, its row fits in one page. */
export function withoutSignature(engine: PaymentEngine, payment: Payment): Payment {
  const { sending, quote, result } = payment.details;
  const rail = railFor(engine, payment.kind);
  // The owner may have changed rails since, and one cannot read another's request.
  if (!sending?.prepared.request || !rail?.forLookup || rail.name !== result?.rail) return payment;
  const request = rail.forLookup(sending.prepared.request);
  return withDetails(payment, {
    sending: { ...sending, prepared: { ...sending.prepared, request } },
    quote: quote?.state === "priced" ? { ...quote, terms: null } : quote,
  });
}

export async function bookNotPaid(work: Work, payment: Payment, outcome: OutcomeOf<"not_paid">): Promise<Payment> {
  if (outcome.errorCode === "insufficient_funds") await alertOf(work, "out_of_funds", payment);
  if (payment.details.result?.vouchedBy !== "merchant") return withResult(work, payment, outcome);
  await signalPayee(work, payment, { type: "incident" });
  await alertOf(work, "false_success", payment);
  const userMessage = "The merchant said that it was paid, but the chain shows that it never was, and now cannot be.";
  return withResult(work, payment, { ...outcome, errorCode: "false_success", userMessage });
}

/** The owner hears of the first failure in a run, and of the breaker. */
async function failsAgain({ tx }: Work, { payeeGroup, details: { result } }: Payment): Promise<boolean> {
  const { history } = await payeeWithin(tx, payeeGroup);
  return history.failing !== undefined && result !== undefined && merchantFailed(result);
}

/** Notes until when the money could still move. The amount stays counted. */
export async function bookUnknown(
  work: Work,
  payment: Payment,
  outcome: OutcomeOf<"unknown" | "held">,
): Promise<Payment> {
  const { result, sending } = payment.details;
  const { now } = work.tx;
  const { callLandsWithinMs = 0, validUntil = 0 } = sending?.prepared ?? {};
  const mayLandUntil = Math.max(
    result?.mayLandUntil ?? 0,
    validUntil,
    outcome.stillRunning ? now + callLandsWithinMs : 0,
  );
  const state = result?.state === "held" ? "held" : outcome.state;
  const booked = withResult(work, payment, outcome, { state, mayLandUntil: mayLandUntil || undefined });
  const isWorthTelling = payment.status !== "payment_unknown" && !chargedNothing(booked);
  if (isWorthTelling && !(await failsAgain(work, booked))) await alertOf(work, "unconfirmed", booked);
  return { ...booked, decidedAt: payment.decidedAt ?? now };
}

/** Whether an answer can change what is recorded. Only proof of payment, or a bank's return, unsettles a settled payment. */
export function isNews({ details: { result } }: Payment, { state }: RailOutcome): boolean {
  switch (result?.state) {
    case "paid":
      return state === "returned" || (state === "paid" && result.resolvedBy !== undefined);
    case "not_paid":
      return state === "paid";
    case "returned":
      return state === "paid" || state === "not_paid" || state === "in_transit";
    default:
      return true;
  }
}

/** Whether the payment already says all that this proof does. */
export function isBooked({ details: { result }, countedMicros }: Payment, proof: RailOutcome): boolean {
  if (proof.state !== "paid") return result?.state === proof.state;
  const { txHash = result?.txHash, amountMicros = countedMicros } = proof;
  return result?.vouchedBy === "chain" && result.txHash === txHash && countedMicros === amountMicros;
}
