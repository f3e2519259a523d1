import { eq } from "drizzle-orm";
import { fundingQuotes, sealedFundingQuotes } from "@/lib/db/schema/payouts";
import { type Assessment, perform, reassess } from "@/lib/payouts/decide/assessment";
import type { FxQuote } from "@/lib/payouts/bank";
import { endedReason, fundingPlanFor, hardStops, ownerWarnings } from "@/lib/payouts/decide/blockers";
import type { Payouts } from "@/lib/payouts/context";
import { describeLegs } from "@/lib/payouts/orders/conversion-sync";
import { fingerprintFacts } from "./facts";
import type { FundingPlan } from "@/lib/payouts/decide/funding-plan";
import { nextTerms, TRANSFER, type TransferTerms } from "@/lib/payouts/orders/transfers";
import { eventFor } from "./records";
import { refusal, refuseIfAny } from "@/lib/payouts/decide/refusals";
import { escalateUnmatched } from "@/lib/payouts/reconcile/unmatched";
import { quoteShortfall } from "@/lib/payouts/orders/conversions";
import { assessIncident, bookConversion, placeOrder } from "@/lib/payouts/lifecycle";
import type { Approval } from "@/lib/payouts/orders/approvals";

/* The owner approves in two steps: first a review with a fingerprint, then an approval that must echo it. */

export interface ReplacementReview {
  terms: TransferTerms;
  /** What the approval overrides. With any, a written reason is required. */
  warnings: string[];
  fingerprint: string;
}

export interface FundingReview {
  plan?: FundingPlan;
  quote: FxQuote;
  /** When the quote becomes too old to approve. */
  validUntil: number;
  fingerprint: string;
}

export interface OwnerAnswer {
  fingerprint: string;
  reason?: string;
  actor?: string;
  /** How many people agree, where a quorum was asked. */
  people?: number;
}

function ownerApproval<Terms>(incidentId: string, answer: OwnerAnswer, terms: Terms): Approval<Terms> {
  const { fingerprint, reason, actor = "owner", people } = answer;
  return { incidentId, authority: "owner", by: actor, people, reason, terms, reviewed: fingerprint };
}

export async function reviewReplacement(payouts: Payouts, incidentId: string): Promise<ReplacementReview> {
  const found = (await assessIncident(payouts, incidentId)).facts;
  refuseIfAny(hardStops(found));
  const unmatched = await escalateUnmatched(payouts, found);
  const facts = unmatched.length === 0 ? found : (await reassess(payouts, incidentId)).facts;
  const terms = { ...nextTerms(facts, "owner"), ...(unmatched.length > 0 && { strays: unmatched }) };
  return { terms, warnings: [...unmatched, ...ownerWarnings(facts)], fingerprint: fingerprintFacts(facts, terms) };
}

export function approveReplacement(payouts: Payouts, incidentId: string, answer: OwnerAnswer): Promise<Assessment> {
  return perform(payouts, { incidentId, actor: answer.actor ?? "owner" }, "replace", async () => {
    const { terms } = await reviewReplacement(payouts, incidentId);
    await placeOrder(payouts, TRANSFER, ownerApproval(incidentId, answer, terms));
  });
}

export async function reviewFunding(payouts: Payouts, incidentId: string, actor = "owner"): Promise<FundingReview> {
  const { facts } = await assessIncident(payouts, incidentId);
  const terms = await quoteShortfall(payouts, facts, "MIN_15");
  const { quote, fetchedAt } = terms;
  await payouts.db.write(async (tx) => {
    const row = { incidentId, ...terms };
    await tx.sql.insert(fundingQuotes).values(row).onConflictDoUpdate({ target: fundingQuotes.incidentId, set: row });
    const incidentEvent = { type: "conversion.quoted", actor, text: `Quoted ${describeLegs(quote)}.` };
    await payouts.ledger.seal(tx, sealedFundingQuotes, row, eventFor(incidentId, incidentEvent));
  });
  const validUntil = Math.min(quote.expiresAt, fetchedAt + facts.policy.maxQuoteAgeMs);
  return { plan: fundingPlanFor(facts), quote, validUntil, fingerprint: fingerprintFacts(facts, terms) };
}

export function approveFunding(payouts: Payouts, incidentId: string, answer: OwnerAnswer): Promise<Assessment> {
  return perform(payouts, { incidentId, actor: answer.actor ?? "owner" }, "fund", async () => {
    const { facts } = await assessIncident(payouts, incidentId);
    const [latest] = await payouts.db.read.select().from(fundingQuotes).where(eq(fundingQuotes.incidentId, incidentId));
    if (!latest) throw refusal("stale", ["No quote has been reviewed. Fetch one first."]);
    if (!endedReason(facts)) refuseIfAny(await escalateUnmatched(payouts, facts));
    const terms = { quote: latest.quote as FxQuote, fetchedAt: latest.fetchedAt };
    await bookConversion(payouts, ownerApproval(incidentId, answer, terms));
  });
}
