import { type Code, effectOf } from "@/lib/ladder/codes";
import { thresholdsFor } from "@/lib/ladder/calibration";
import type { RuleInput } from "@/lib/ladder/facts";
import { isPart, splitPayment } from "@/lib/ladder/flags";
import { planFor } from "@/lib/ladder/routing";
import { findPayment } from "@/lib/payments/state/rows";
import { commit } from "@/lib/payments/state/commit";
import type { PaymentEngine, Work } from "@/lib/payments/engine";
import { codesOf, type Payment, withDetails } from "@/lib/payments/state/payment";
import { ruleInputAround } from "@/lib/payments/limits/facts";
import { codeStep, withStep } from "@/lib/payments/state/steps";
import { blockedBy, continuing, parked } from "@/lib/payments/state/transitions";
import { haltWithin } from "@/lib/safety/halt";
import { leaveTierZero } from "./quote";

/** Endings that are a verdict on the split as a whole, or show that nobody is there to give one. */
const SHARED_ENDINGS: Code[] = ["checker_blocked", "panel_blocked", "declined", "expired"];
const STEP_NAME = "Shared review";

/** The review that a payment with these codes can wait for: an open one, when the split is all it would be reviewed for. */
function reviewToShare(codes: Code[], { facts }: RuleInput): string | undefined {
  const others = codes.filter((code) => code !== "split_payment");
  const onlySplit = others.length < codes.length && others.every((code) => effectOf(code) === "flag");
  return onlySplit ? facts.history.openReview : undefined;
}

function waitingFor(payment: Payment, leadId: string): Payment {
  return { ...withDetails(payment, { sharesReviewOf: leadId }), phase: "share_review", dueAt: null, waitsOn: leadId };
}

/** Has a payment wait for the open review of its split, or else adds it to the unreviewed sum and sends it on. */
export async function joinSplit(work: Work, payment: Payment, codes: Code[], input: RuleInput): Promise<Payment> {
  const leadId = reviewToShare(codes, input);
  if (leadId) return waitingFor(payment, leadId);
  const { history } = input.facts;
  const part = isPart(input) ? { round: history.round, at: work.tx.now, micros: payment.amountMicros } : undefined;
  const leadsReview = (codes.includes("split_payment") && !history.openReview) || undefined;
  return leaveTierZero(work, withDetails(payment, { part, leadsReview, sharesReviewOf: undefined }));
}

/** A pass restarts the sum and does not wave the waiting parts through: each is added again, and may open the next review. */
async function afterReview(work: Work, payment: Payment): Promise<Payment> {
  const { engine, tx } = work;
  const leadId = payment.details.sharesReviewOf ?? "";
  const lead = await findPayment(tx.sql, leadId);
  if (lead?.code && SHARED_ENDINGS.includes(lead.code)) {
    const reason = `This is part of the same split as ${leadId}, whose review did not pass.`;
    const step = codeStep(STEP_NAME, [{ code: lead.code, reason }], tx.now);
    return blockedBy(withDetails(payment, { sharesReviewOf: undefined }), step, tx.now);
  }
  if (await haltWithin(engine, tx)) return parked(payment);

  const input = await ruleInputAround(work, payment);
  const split = splitPayment(input);
  const codes = [...codesOf(payment).filter((code) => code !== "split_payment"), ...split.map(({ code }) => code)];
  const nextLead = reviewToShare(codes, input);
  if (nextLead) return waitingFor(payment, nextLead);

  const { rules, facts } = input;
  const plan = planFor(payment.amountMicros, codes, thresholdsFor(rules, facts.trust, facts.agentReportedAt, tx.now));
  const step = codeStep(STEP_NAME, split, tx.now);
  if (split.length === 0)
    step.reasons = [`The review of ${leadId} is over, and the unreviewed sum is under the line again.`];
  const replanned = {
    ...withDetails(withStep(payment, step), { checkTier: plan.checkTier }),
    plannedTier: plan.plannedTier,
  };
  return joinSplit(work, continuing(replanned, "share_review", tx.now), codes, input);
}

export function runSharedReview(engine: PaymentEngine, payment: Payment): Promise<Payment> {
  return commit(engine, payment, "rejudged", (work) => afterReview(work, payment));
}
