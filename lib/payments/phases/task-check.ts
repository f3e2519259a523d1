import { commitAnswer } from "@/lib/payments/state/commit";
import type { PaymentEngine } from "@/lib/payments/engine";
import type { Payment } from "@/lib/payments/state/payment";
import { beginCheck, noVerdict, recordVerdict, subjectOf } from "./paid-check";

/** Tier 1. A check that a crash interrupted costs a fraction of a cent, so it is simply bought again. */
export async function runTaskCheck(engine: PaymentEngine, payment: Payment, resumed: boolean): Promise<Payment> {
  const { checker } = engine.ports;
  const { check } = payment.details;
  if (!check || !checker || resumed) return beginCheck(engine, payment, 1, checker?.expectedCostMicros);
  const subject = await subjectOf(engine, payment);
  const verdict = await checker.check(subject).catch((error: unknown) => noVerdict(error, check));
  return commitAnswer(engine, payment, "checked", (work) => recordVerdict(work, payment, 1, checker, verdict));
}
