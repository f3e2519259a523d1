import { desc, eq, sum } from "drizzle-orm";
import { fingerprintOf } from "@/lib/core/json";
import { formatUsd, type Micros, usd } from "@/lib/core/money/usd";
import { payments } from "@/lib/db/schema/payments";
import type { Code } from "@/lib/ladder/codes";
import type { Intent } from "@/lib/ladder/intent";
import { keywordsOf } from "@/lib/ladder/keywords";
import type { Work } from "@/lib/payments/engine";
import type { Step } from "@/lib/payments/receipts/schema";
import { awaitsVerdict, codeStep, type Payment, priceOf, withDetails, withStep } from "@/lib/payments/state/payment";
import { findPayment } from "@/lib/payments/state/rows";

/*
 * Under a mandate even a cent is checked, and a check can cost more than that. So one pass stands for the like purchases
 * that follow it, within limits that bound what a purchase dressed up as one of them can take.
 */

/** The names of the steps. Stored rows hold them. */
export const EARLIER_VERDICT = "Earlier verdict";
export const UNCHECKED = "Unchecked";
const ONE_VERDICT_COVERS = usd(2);
const TIMES_THE_CHECKED_PRICE = 2;
/** What a mandate may spend while no check is set up, before the owner is asked. */
const UNCHECKED_AT_MOST = usd(0.5);
export const VERDICTS_COMPARED = 20;
/** Found in the description of any request, whatever it buys: methods, "api", and versions or ids. */
const SAYS_NOTHING = /^(?:post|put|patch|delet|head|api|http)$|\d/;
/** The owner is not asked again for each purchase that waited behind one with these endings. */
const SHARED_ENDINGS: Code[] = ["declined", "expired"];
const REFUSALS: Code[] = ["checker_blocked", "panel_blocked", "declined"];

export function kindOfPurchase({ mandateId, payeeGroup, intent }: Payment): string {
  return fingerprintOf([mandateId, payeeGroup, intent.category.toLowerCase()]).slice(0, 32);
}

function subjectWords({ purpose }: Intent): string[] {
  return [...keywordsOf(purpose)].filter((word) => !SAYS_NOTHING.test(word));
}

/** The gateway gives every call one category, so the purposes must also have a word in common. */
export function areAlike(one: Intent, other: Intent): boolean {
  const [ours, theirs] = [subjectWords(one), subjectWords(other)];
  return ours.length + theirs.length === 0 || ours.some((word) => theirs.includes(word));
}

const isNearPrice = (checked: Micros, price: Micros): boolean => price <= TIMES_THE_CHECKED_PRICE * checked;

/** Whether a pass at the checked price stretches to this price, and to this total of all that rests on it. */
export function verdictCovers(checked: Micros, price: Micros, total: Micros): boolean {
  return isNearPrice(checked, price) && total <= ONE_VERDICT_COVERS;
}

/** Whether a purchase may go with no check, given how its like last ended and its mandate's unchecked spend with it. */
export function mayGoUnchecked(ending: Code | null | undefined, total: Micros): boolean {
  return !(ending && REFUSALS.includes(ending)) && total <= UNCHECKED_AT_MOST;
}

function newestVerdicts({ tx }: Work, kind: string): Promise<{ id: string; round: number | null; intent: Intent }[]> {
  const columns = { id: payments.id, round: payments.verdictRound, intent: payments.intent };
  const givers = tx.sql.select(columns).from(payments).where(eq(payments.verdictKind, kind));
  return givers.orderBy(desc(payments.verdictRound)).limit(VERDICTS_COMPARED);
}

/** The like purchase that was last sent for a verdict. */
async function leadFor(work: Work, { intent }: Payment, kind: string): Promise<Payment | undefined> {
  const newest = (await newestVerdicts(work, kind)).find((giver) => areAlike(giver.intent, intent));
  return newest && findPayment(work.tx.sql, newest.id);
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

/** The step that ends a payment, when the owner did not pass the one that it waited for. */
async function sharedEnding({ tx }: Work, leadId: string | undefined): Promise<Step | undefined> {
  const lead = leadId === undefined ? undefined : await findPayment(tx.sql, leadId);
  if (!lead?.code || !SHARED_ENDINGS.includes(lead.code)) return undefined;
  const reason = `This waited for ${lead.id}, a like purchase under the same mandate, which the owner did not approve.`;
  return codeStep(EARLIER_VERDICT, [{ code: lead.code, reason }], tx.now);
}

/** What an earlier verdict makes of a payment, if anything: it passes, it is refused, or it rests until there is one. */
export async function reuseVerdict(
  work: Work,
  payment: Payment,
): Promise<{ passed: Payment } | { refusal: Step } | { waiting: Payment } | undefined> {
  const { verdict, checkTier } = payment.details;
  if (!verdict || verdict.of !== undefined || checkTier !== 1) return undefined;
  const refusal = await sharedEnding(work, verdict.waitedFor);
  if (refusal) return { refusal };
  const lead = await leadFor(work, payment, verdict.kind);
  if (!lead || !isNearPrice(priceOf(lead), priceOf(payment))) return undefined;
  if (awaitsVerdict(lead)) {
    const waiting = withDetails(payment, { verdict: { ...verdict, waitedFor: lead.id } });
    return { waiting: { ...waiting, dueAt: null, waitsOn: lead.id } };
  }

  const pass = lead.details.steps.findLast(({ tier }) => tier > 0);
  if (pass?.outcome !== "pass") return undefined;
  const total = (await spentOn(work, lead.id)) + payment.countedMicros;
  if (!verdictCovers(priceOf(lead), priceOf(payment), total)) return undefined;
  const reason = `${lead.id} passed under this mandate, for the same payee and kind of purchase.`;
  return { passed: passed(work, payment, lead.id, EARLIER_VERDICT, reason, pass.mode) };
}

/** Lets a payment through when no check is set up, while its mandate's unchecked spend is small and its like was not refused. */
export async function passUnchecked(work: Work, payment: Payment, skipped: Step): Promise<Payment | undefined> {
  const { mandateId, details } = payment;
  if (!details.verdict || details.checkTier !== 1 || mandateId === null) return undefined;
  // Otherwise spending or lowering the check budget would be a way past the model.
  if (!skipped.codes.includes("check_not_configured")) return undefined;
  const ending = (await leadFor(work, payment, details.verdict.kind))?.code;
  if (!mayGoUnchecked(ending, (await spentOn(work, mandateId)) + payment.countedMicros)) return undefined;
  const reason = `No check is set up. A mandate may spend ${formatUsd(UNCHECKED_AT_MOST)} unchecked before the owner is asked.`;
  return passed(work, payment, mandateId, UNCHECKED, reason, "live");
}

/** Marks a payment as the one whose verdict like purchases will take. */
export async function givingVerdict(work: Work, payment: Payment): Promise<Payment> {
  const { verdict } = payment.details;
  if (!verdict || verdict.of !== undefined) return payment;
  const round = ((await newestVerdicts(work, verdict.kind))[0]?.round ?? 0) + 1;
  return withDetails(payment, { verdict: { ...verdict, of: payment.id, round } });
}
