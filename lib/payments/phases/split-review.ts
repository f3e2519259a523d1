import { type Code, effectOf } from "@/lib/ladder/codes";
import { isListed, type RuleInput, waiverFor } from "@/lib/ladder/facts";
import { isPart, splitPayment } from "@/lib/ladder/flags";
import type { Work } from "@/lib/payments/engine";
import { planOf } from "@/lib/payments/limits/facts";
import { kindOfPurchase } from "./mandate-check";
import { atQuotedPrice } from "./quote";
import type { Step } from "@/lib/payments/receipts/schema";
import {
  codesOf,
  codeStep,
  type Payment,
  priceOf,
  SHARED_REVIEW,
  withDetails,
  withStep,
} from "@/lib/payments/state/payment";
import { findPayment } from "@/lib/payments/state/rows";

/** Endings that are a verdict on the split as a whole, or show that nobody is there to give one. */
const SHARED_ENDINGS: Code[] = ["checker_blocked", "panel_blocked", "declined", "expired"];

/** The review that a payment with these codes can wait for: an open one, when the split is all it would be reviewed for. */
export function reviewToShare(codes: Code[], { facts }: RuleInput): string | undefined {
  const others = codes.filter((code) => code !== "split_payment");
  const onlySplit = others.length < codes.length && others.every((code) => effectOf(code) === "flag");
  return onlySplit ? facts.history.openReview : undefined;
}

/** Adds a payment to its payee's unreviewed sum. The one that takes the sum over the line leads the review. */
export function asPartOfSum(payment: Payment, codes: Code[], input: RuleInput): Payment {
  const { history } = input.facts;
  const part = isPart(input) ? { round: history.round, at: input.now, micros: priceOf(payment) } : undefined;
  const leadsReview = (codes.includes("split_payment") && !history.openReview) || undefined;
  return withDetails(payment, { part, leadsReview, sharesReviewOf: undefined });
}

/** The step that blocks a waiting part, when the review that it shared did not pass. */
export async function sharedRefusal({ tx }: Work, { details }: Payment): Promise<Step | undefined> {
  const lead = await findPayment(tx.sql, details.sharesReviewOf ?? "");
  if (!lead?.code || !SHARED_ENDINGS.includes(lead.code)) return undefined;
  const reason = `This is part of the same split as ${lead.id}, whose review did not pass.`;
  return codeStep(SHARED_REVIEW, [{ code: lead.code, reason }], tx.now);
}

/** A pass restarts the sum and does not wave the waiting parts through: each is judged again, and may open the next review. */
export function rejudgePart(payment: Payment, input: RuleInput): { payment: Payment; codes: Code[] } {
  const split = splitPayment(atQuotedPrice(input, payment.details.quote));
  const isKnown = isListed(input.candidate, input.rules, input.facts.approved);
  const settled: Code[] = isKnown ? ["split_payment", "new_payee", "not_in_directory"] : ["split_payment"];
  const codes = [...codesOf(payment).filter((code) => !settled.includes(code)), ...split.map(({ code }) => code)];
  if (reviewToShare(codes, input)) return { payment, codes };

  // A stranger's small change is counted from its submission or not at all, so only a known payee's is waived late.
  const waived = isKnown ? withDetails(payment, { waiver: waiverFor(input) }) : payment;
  const { checkTier, plannedTier } = planOf(waived, codes, input);
  const unmandated = planOf({ ...waived, intent: { ...payment.intent, mandateId: undefined } }, codes, input);
  const verdict = plannedTier === 1 && unmandated.plannedTier === 0 ? { kind: kindOfPurchase(payment) } : undefined;
  const step = codeStep(SHARED_REVIEW, split, input.now);
  if (split.length === 0)
    step.reasons = [
      `The review of ${payment.details.sharesReviewOf} is over, and the unreviewed sum is under the line again.`,
    ];
  return { payment: { ...withDetails(withStep(payment, step), { checkTier, verdict }), plannedTier }, codes };
}
