import { desc, eq, sum } from "drizzle-orm";
import { fingerprintOf } from "@/lib/core/json";
import { formatUsd, type Micros, usd } from "@/lib/core/money/usd";
import { payments } from "@/lib/db/schema/payments";
import type { Work } from "@/lib/payments/engine";
import type { Step } from "@/lib/payments/receipts/schema";
import { awaitsVerdict, type Payment, priceOf, withDetails } from "@/lib/payments/state/payment";
import { findPayment } from "@/lib/payments/state/rows";
import { codeStep, withStep } from "@/lib/payments/state/steps";

/*
 * Under a mandate even a cent is checked, and a check can cost more than that. So one pass stands for the like purchases
 * that follow it, within limits that bound what a purchase dressed up as one of them can take.
 */

const ONE_VERDICT_COVERS = usd(2);
const TIMES_THE_CHECKED_PRICE = 2;
/** What a mandate may spend while no check can be bought, before the owner is asked. */
const UNCHECKED_AT_MOST = usd(0.5);

export function kindOfPurchase({ mandateId, payeeGroup, intent }: Payment): string {
  return fingerprintOf([mandateId, payeeGroup, intent.category.toLowerCase()]).slice(0, 32);
}

function newestVerdict({ tx }: Work, kind: string): Promise<{ id: string; round: number | null } | undefined> {
  const givers = tx.sql.select({ id: payments.id, round: payments.verdictRound }).from(payments);
  return givers.where(eq(payments.verdictKind, kind)).orderBy(desc(payments.verdictRound)).limit(1).get();
}

async function spentOn({ tx }: Work, verdictOf: string): Promise<Micros> {
  const total = tx.sql.select({ micros: sum(payments.countedMicros) }).from(payments);
  return Number((await total.where(eq(payments.verdictOf, verdictOf)).get())?.micros);
}

function withVerdictOf(payment: Payment, of: string): Payment {
  const { verdict } = payment.details;
  return withDetails(payment, { verdict: verdict && { ...verdict, of } });
}

function passed({ tx }: Work, payment: Payment, of: string, name: string, reason: string, mode: Step["mode"]): Payment {
  return withStep(withVerdictOf(payment, of), { ...codeStep(name, [], tx.now), tier: 1, mode, reasons: [reason] });
}

/** The payment with an earlier pass applied, or the payment whose verdict it should wait for, if there is either. */
export async function reuseVerdict(
  work: Work,
  payment: Payment,
): Promise<{ passed: Payment } | { waitFor: string } | undefined> {
  const { verdict, checkTier } = payment.details;
  if (!verdict || verdict.of !== undefined || checkTier !== 1) return undefined;
  const newest = await newestVerdict(work, verdict.kind);
  const lead = newest && (await findPayment(work.tx.sql, newest.id));
  if (!lead || priceOf(payment) > TIMES_THE_CHECKED_PRICE * priceOf(lead)) return undefined;
  if (awaitsVerdict(lead)) return { waitFor: lead.id };

  const pass = lead.details.steps.findLast(({ tier }) => tier > 0);
  if (pass?.outcome !== "pass" || (await spentOn(work, lead.id)) + payment.countedMicros > ONE_VERDICT_COVERS)
    return undefined;
  const reason = `${lead.id} passed under this mandate, for the same payee and kind of purchase.`;
  return { passed: passed(work, payment, lead.id, "Earlier verdict", reason, pass.mode) };
}

/** Lets a payment through when no check can be bought, while its mandate's unchecked spend is small. */
export async function passUnchecked(work: Work, payment: Payment): Promise<Payment | undefined> {
  const { mandateId, details } = payment;
  if (!details.verdict || details.checkTier !== 1 || mandateId === null) return undefined;
  if ((await spentOn(work, mandateId)) + payment.countedMicros > UNCHECKED_AT_MOST) return undefined;
  const reason = `No check can be bought. A mandate may spend ${formatUsd(UNCHECKED_AT_MOST)} unchecked before the owner is asked.`;
  return passed(work, payment, mandateId, "Unchecked", reason, "live");
}

/** Marks a payment as the one whose verdict like purchases will take. */
export async function givingVerdict(work: Work, payment: Payment): Promise<Payment> {
  const { verdict } = payment.details;
  if (!verdict || verdict.of !== undefined) return payment;
  const round = ((await newestVerdict(work, verdict.kind))?.round ?? 0) + 1;
  return withDetails(payment, { verdict: { ...verdict, of: payment.id, round } });
}
