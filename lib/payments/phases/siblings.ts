import { and, asc, eq, ne, sql } from "drizzle-orm";
import { payments, sealedPayments } from "@/lib/db/schema/payments";
import { findPersonRow } from "@/lib/identity/people";
import { runningLimits } from "@/lib/ladder/blocks";
import type { Code } from "@/lib/ladder/codes";
import { isGranted, isListed, waiverFor } from "@/lib/ladder/facts";
import { isAsSealed } from "@/lib/ledger/seals";
import type { Work } from "@/lib/payments/engine";
import { planOf, ruleInputAround } from "@/lib/payments/limits/facts";
import { codesOf, type Payment, priceOf, withDetails, withStep } from "@/lib/payments/state/payment";
import { findFirst } from "@/lib/payments/state/rows";
import { type OwnerAnswer, ownerStep, whoIs } from "./owner";
import { answerOf, approvalTerms } from "./quorum";

const MAX_RELEASED = 200;

/** A new payee, the checks that could not be bought for it, and a budget for unlisted payees that asks. */
const ANSWERED_BY_APPROVAL: Code[] = [
  "new_payee",
  "not_in_directory",
  "check_not_configured",
  "check_budget_spent",
  "over_budget_ask",
];

/** Whether a waiting payment, sent now, would be paid with no check and no question. */
async function needsNothingElse(work: Work, payment: Payment<"asking">, approved: Payment): Promise<boolean> {
  const { steps, asking } = payment.details;
  const aCheckObjected = steps.some(({ tier, outcome, codes }) => tier > 0 && outcome !== "pass" && codes.length === 0);
  if (aCheckObjected || work.tx.now >= asking.expiresAt) return false;
  const input = await ruleInputAround(work, payment);
  const answered = [...ANSWERED_BY_APPROVAL];
  if (isGranted(input)) answered.push("above_owner_threshold");
  if (payment.payee === approved.payee && codesOf(approved).includes("lookalike_payee"))
    answered.push("lookalike_payee");
  if (!codesOf(payment).every((code) => answered.includes(code))) return false;
  const limits = input.facts.limits.filter(({ limit }) => limit.scope.target !== "unlisted");
  if (runningLimits({ ...input, facts: { ...input.facts, limits } }).length > 0) return false;
  const asKnown = withDetails(payment, { waiver: waiverFor(input) });
  return isListed(input.candidate, input.rules, input.facts.approved) && planOf(asKnown, [], input).plannedTier === 0;
}

/** The payments that an approval has also answered, each as it was and with the owner's pass added. */
export async function siblingsOf(
  work: Work,
  approved: Payment,
  answer: OwnerAnswer,
): Promise<[waiting: Payment, passed: Payment][]> {
  const { engine, tx } = work;
  const { actor, how } = answer;
  const limitMicros = (await findPersonRow(tx.sql, actor))?.limitMicros ?? Infinity;
  const samePayee = and(eq(sql`+${payments.payeeGroup}`, approved.payeeGroup), ne(payments.id, approved.id));
  const isWaiting = and(eq(payments.status, "pending_human"), eq(payments.kind, "purchase"), samePayee);
  const siblings: [Payment, Payment][] = [];
  for (const payment of await findFirst(tx.sql, MAX_RELEASED, isWaiting, asc(payments.createdAt))) {
    if (payment.state !== "asking" || !(await needsNothingElse(work, payment, approved))) continue;
    if (priceOf(payment) > limitMicros) continue;
    if (!(await isAsSealed(engine, tx.sql, sealedPayments, payment.id))) continue;
    const reasons = [`${whoIs(answer)} approved another payment to this payee, and this one needed nothing else.`];
    const step = ownerStep(work, payment, { outcome: "pass", codes: [], reasons, detail: { by: actor, how } });
    // What a grant covers is not approved for good: the final check holds it to the grant again.
    const codes = codesOf(payment).filter((code) => ANSWERED_BY_APPROVAL.includes(code));
    const given = answerOf(work, { ...answer, note: `Released with ${approved.id}.` }, "approved");
    // A wallet's answer is nobody's, so there is no person to hold it to.
    const answers = [{ ...given, terms: answer.name && approvalTerms(payment), releasedWith: approved.id }];
    siblings.push([payment, withDetails(withStep(payment, step), { approval: { codes }, answers })]);
  }
  return siblings;
}
