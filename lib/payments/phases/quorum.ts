import { eq, sql } from "drizzle-orm";
import { type Answer, type Quorum, standingApprovals, whyNotCounted } from "@/lib/approvals/quorum";
import { TripwireError } from "@/lib/core/errors";
import { fingerprintOf } from "@/lib/core/json";
import { payments, sealedPayments } from "@/lib/db/schema/payments";
import { findPersonRow } from "@/lib/identity/people";
import { purchaseFingerprint } from "@/lib/ladder/candidate";
import { approvalRuleFor, peopleIn, quorumAskedIn } from "@/lib/ladder/quorum";
import { isAsSealed } from "@/lib/ledger/seals";
import type { Work } from "@/lib/payments/engine";
import { ruleInputAround } from "@/lib/payments/limits/facts";
import { codesOf, type Payment, priceOf, withDetails } from "@/lib/payments/state/payment";
import { findPayments } from "@/lib/payments/state/rows";
import { savePayment } from "@/lib/payments/state/save";
import type { OwnerAnswer } from "./owner";

/** What an approval is an approval of. A new quote, a new code or a second asking changes it. */
export function approvalTerms(payment: Payment): string {
  const { id, intent, details } = payment;
  return fingerprintOf([id, purchaseFingerprint(intent), details.quote, codesOf(payment), details.asking?.since]);
}

/** How many people the rules last said that it needs. */
export function countAskedFor({ details }: Payment): number {
  return quorumAskedIn(details.steps)?.count ?? 1;
}

/** What it was asked for, or more if the policy or the day's sum now calls for more. Its reserve must be saved. */
export async function quorumOf(work: Work, payment: Payment): Promise<Quorum> {
  const { approvals = [] } = (await work.engine.rules.within(work.tx)).policy;
  const now = approvals.length > 0 ? approvalRuleFor(await ruleInputAround(work, payment)) : undefined;
  // A quorum that has since been lifted may be one that nobody can meet.
  const asked = Math.min(countAskedFor(payment), Math.max(1, ...approvals.map(({ count }) => count)));
  return { count: Math.max(asked, now?.count ?? 1), micros: priceOf(payment) };
}

export function answerOf({ tx }: Work, by: OwnerAnswer, answer: Answer["answer"]): Answer {
  const { actor: personId, how, name = how, note } = by;
  return { personId, name, answer, at: tx.now, how, ...(note && { note }) };
}

/** The approvals that the payment has with this person's. Refuses one that would not count, or not add to them. */
export async function approvalsWith(
  work: Work,
  payment: Payment<"asking">,
  by: OwnerAnswer,
  quorum: Quorum,
): Promise<Answer[]> {
  const { sql: db } = work.tx;
  const obstacle = whyNotCounted(await findPersonRow(db, by.actor), by.how, quorum);
  if (obstacle) throw new TripwireError("forbidden", obstacle);
  const terms = approvalTerms(payment);
  const earlier = (payment.details.answers ?? []).filter((answer) => answer.terms === terms);
  const answers = await standingApprovals(db, [...earlier, { ...answerOf(work, by, "approved"), terms }], quorum);
  if (answers.length < quorum.count && earlier.some(({ personId }) => personId === by.actor)) {
    const missing = peopleIn(quorum.count - answers.length).replace(" ", " more ");
    throw new TripwireError("wrong_state", `You have approved ${payment.id} already. It needs ${missing}.`);
  }
  return answers;
}

/** Whether someone who passed the payment has since left, or lost the right to. It may have waited out a halt. */
export async function approvalLapsed({ tx }: Work, payment: Payment): Promise<boolean> {
  const given = (payment.details.answers ?? []).filter(({ terms }) => terms !== undefined);
  if (given.length === 0) return false;
  const quorum = { count: given.length, micros: priceOf(payment) };
  return (await standingApprovals(tx.sql, given, quorum)).length < given.length;
}

/** Takes off every waiting payment the approvals that no longer count. Call it in the commit that changes a person. */
export async function withdrawLapsedAnswers(work: Work, actor: string): Promise<void> {
  const { engine, tx } = work;
  const answered = await tx.sql
    .select({ id: payments.id })
    .from(payments)
    .where(sql`${eq(payments.status, "pending_human")} and json_array_length(${payments.details}, '$.answers') > 0`);
  const ids = answered.map(({ id }) => id);
  for (const payment of await findPayments(tx.sql, ids)) {
    const { answers: given = [], asking } = payment.details;
    const answers = await standingApprovals(tx.sql, given, { count: asking?.needed ?? 1, micros: priceOf(payment) });
    if (answers.length === given.length || !(await isAsSealed(engine, tx.sql, sealedPayments, payment.id))) continue;
    await savePayment(work, payment, withDetails(payment, { answers }), { verb: "approval_withdrawn", actor });
  }
}
