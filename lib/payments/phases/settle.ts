import { SECOND } from "@/lib/core/time";
import { sealedPayments } from "@/lib/db/schema/payments";
import type { Tx } from "@/lib/db/sql";
import { requireAsSealed } from "@/lib/ledger/seals";
import { alertLatePayment, alertOvercharged, alertUnconfirmed, alertUnexpectedPayer } from "@/lib/payments/alerts";
import { signalTrust } from "@/lib/payees/records";
import { requirePayment } from "@/lib/payments/state/rows";
import { type ScreenedResponse, keepResponse } from "@/lib/payments/receipts/responses";
import { withoutSecrets } from "@/lib/payments/state/commit";
import { type PaymentEngine, railFor, type Work } from "@/lib/payments/engine";
import { type Payment, priceOf, type Result, withDetails } from "@/lib/payments/state/payment";
import type { RailEvidence, RailOutcome } from "@/lib/payments/rail";
import { savePayment } from "@/lib/payments/state/save";
import { blocked, finished, restingUntil } from "@/lib/payments/state/transitions";

export const FIRST_LOOKUP_MS = SECOND;

const REFERENCES = ["merchantStatus", "paymentId", "ref", "txHash", "chain", "sessionId", "incidentId"] as const;
const REMARKS = ["errorCode", "userMessage", "error"] as const;

/** References add up across answers. Remarks are about one state, and go when the rail reports another. */
function evidenceAfter(earlier: Result | undefined, outcome: RailOutcome): RailEvidence {
  const remarksStand = earlier?.state === outcome.state || outcome.state === "unknown";
  const entries = [
    ...REFERENCES.map((name) => [name, outcome[name] ?? earlier?.[name]]),
    ...REMARKS.map((name) => [name, outcome[name] ?? (remarksStand ? earlier?.[name] : undefined)]),
  ];
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as RailEvidence;
}

function withResult({ engine }: Work, payment: Payment, outcome: RailOutcome, extra: Partial<Result> = {}): Payment {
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

async function paid(work: Work, payment: Payment, outcome: RailOutcome & { state: "paid" }): Promise<Payment> {
  const countedMicros =
    outcome.amountMicros ?? (payment.status === "approved" ? payment.countedMicros : priceOf(payment));
  const settled: Payment = {
    ...finished(withResult(work, payment, outcome)),
    status: "approved",
    code: null,
    countedMicros,
  };
  if (payment.status === "blocked") await alertLatePayment(work, settled);
  if (outcome.errorCode === "unexpected_payer") await alertUnexpectedPayer(work, settled);
  if (payment.kind === "purchase" && countedMicros > priceOf(payment) && payment.details.result?.state !== "paid") {
    const source = { actor: "system", paymentId: payment.id };
    await signalTrust(work.engine, work.tx, payment.payeeGroup, { type: "overcharged" }, source);
    await alertOvercharged(work, settled);
  }
  return settled;
}

async function unconfirmed(
  work: Work,
  payment: Payment,
  outcome: RailOutcome & { state: "unknown" | "held" },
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
  const doubtful = withResult(work, payment, outcome, { state, mayLandUntil: mayLandUntil || undefined });
  if (payment.status !== "payment_unknown") await alertUnconfirmed(work, doubtful);
  const counted: Payment = {
    ...doubtful,
    status: "payment_unknown",
    phase: "confirm",
    decidedAt: payment.decidedAt ?? now,
  };
  return restingUntil(counted, sending ? now + FIRST_LOOKUP_MS : null);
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

/** The state that a rail's answer leads to. */
export async function withOutcome(
  work: Work,
  before: Payment,
  outcome: RailOutcome,
  screened?: ScreenedResponse,
): Promise<Payment> {
  const payment = await keepResponse(work, before, screened);
  switch (outcome.state) {
    case "paid":
      return paid(work, payment, outcome);
    case "not_paid":
      return blocked(withResult(work, payment, outcome), "payment_failed", work.tx.now);
    case "unknown":
    case "held":
      return unconfirmed(work, payment, outcome);
    case "in_transit":
    case "returned":
      // The amount stays counted while the invoice is open, and payouts reports what becomes of it.
      return {
        ...finished(withResult(work, payment, outcome)),
        status: payment.status === "approved" ? "approved" : "paying",
      };
  }
}

/** Books an outcome from outside the payment's own worker: a bank's report, or proof that arrived after a lease ran out. */
export async function recordRailOutcome(
  engine: PaymentEngine,
  tx: Tx,
  paymentId: string,
  outcome: RailOutcome,
  screened?: ScreenedResponse,
): Promise<Payment> {
  const work = { engine, tx };
  const payment = await requirePayment(tx.sql, paymentId);
  if (!isNews(payment, outcome)) return payment;
  await requireAsSealed(engine, tx.sql, sealedPayments, paymentId);
  return savePayment(work, payment, await withOutcome(work, payment, outcome, screened), { verb: "settled" });
}
