import { randomUUID } from "node:crypto";
import { SECOND } from "@/lib/core/time";
import { conversions, sealedConversions } from "@/lib/db/schema/payouts";
import type { Tx } from "@/lib/db/sql";
import { formatMoney } from "@/lib/core/money/currency";
import { newId } from "@/lib/system/ids";
import { type Approval, approvalColumns, checkApproval, requireFresh, requireReason } from "./approvals";
import type { FxQuote } from "@/lib/payouts/bank";
import { conversionBlockers, fundBlockers, fundingPlanFor, present, unreadMail } from "@/lib/payouts/decide/blockers";
import { readCaseFile, withFacts } from "@/lib/payouts/incidents/case-file";
import type { Payouts } from "@/lib/payouts/context";
import { describeLegs, sendConversion } from "./conversion-sync";
import { type Facts, fingerprintFacts, type FundingConversion, lastFailedAttempt } from "@/lib/payouts/incidents/facts";
import { hasDrifted } from "@/lib/payouts/decide/funding-plan";
import { ledgerFaults } from "@/lib/payouts/reconcile/ledger-check";
import { eventFor, sweepBy } from "@/lib/payouts/incidents/records";
import { refusal, refuseIfAny } from "@/lib/payouts/decide/refusals";
import { leaveToSweep, RESEND_GAP_MS } from "./sending";
import { escalateUnmatched } from "@/lib/payouts/reconcile/unmatched";

/** A quote with less life than this could die on its way to the bank. */
const QUOTE_MARGIN_MS = 5 * SECOND;

export interface ConversionTerms {
  quote: FxQuote;
  fetchedAt: number;
}

/** Judges a quote against the wallets as they are now. The owner, who has seen the price, may accept drift. */
function quoteFaults(facts: Facts, { terms: { quote, fetchedAt }, authority }: Approval<ConversionTerms>): string[] {
  const plan = fundingPlanFor(facts);
  const source = plan?.sources.find(({ held }) => held.currency === quote.sell.currency);
  if (!plan || !source?.cost) return [`The policy does not fund this from ${quote.sell.currency}.`];
  return present(
    formatMoney(quote.buy) !== formatMoney(plan.buy) &&
      `The quote buys ${formatMoney(quote.buy)}, and ${formatMoney(plan.buy)} is missing.`,
    source.held.minor - quote.sell.minor < source.floor.minor &&
      `It would take ${quote.sell.currency} below its floor.`,
    authority !== "owner" &&
      hasDrifted(source.cost, quote.sell, facts.policy) &&
      "The quote's rate has drifted too far from the plan.",
    facts.now - fetchedAt > facts.policy.maxQuoteAgeMs && "The quote is older than the policy allows.",
    facts.now + QUOTE_MARGIN_MS > quote.expiresAt && "The quote is about to expire.",
    facts.conversions.some(({ quoteId }) => quoteId === quote.id) && "The quote has been used already.",
  );
}

async function commitConversion(
  tx: Tx,
  payouts: Payouts,
  facts: Facts,
  approval: Approval<ConversionTerms>,
): Promise<FundingConversion> {
  const { incidentId, authority, by, reason, terms } = approval;
  const { quote } = terms;
  checkApproval(payouts.keys.conversion, approval, facts.conversions, tx.now);
  refuseIfAny(await ledgerFaults(tx, payouts, facts), "ledger_broken");
  refuseIfAny(authority === "owner" ? conversionBlockers(facts) : [...fundBlockers(facts), ...unreadMail(facts)]);
  requireFresh(approval.reviewed, fingerprintFacts(facts, terms));
  refuseIfAny(quoteFaults(facts, approval), "stale");
  if (authority === "owner") requireReason(reason);
  const failed = lastFailedAttempt(facts);
  if (!failed) throw refusal("not_allowed", ["There is no failed transfer to replace."]);

  const conversion = await tx.sql
    .insert(conversions)
    .values({
      id: newId("cnv", tx.now),
      incidentId,
      attemptId: failed.id,
      createdAt: tx.now,
      state: "intent",
      requestId: randomUUID(),
      buyMinor: quote.buy.minor,
      buyCurrency: quote.buy.currency,
      sellMinor: quote.sell.minor,
      sellCurrency: quote.sell.currency,
      rate: `${quote.rate.rate} ${quote.rate.pair}`,
      quoteId: quote.id,
      quoteExpiresAt: quote.expiresAt,
      ...approvalColumns(approval),
    })
    .returning()
    .get();
  const text = `Buying ${describeLegs(quote)} approved by the ${authority}.${reason ? ` Reason: ${reason}` : ""}`;
  const data = { requestId: conversion.requestId, authority, reviewed: approval.reviewed };
  await payouts.ledger.seal(
    tx,
    sealedConversions,
    conversion,
    eventFor(incidentId, { type: "conversion.approved", actor: by, text, data }),
  );
  await sweepBy(tx, incidentId, tx.now + RESEND_GAP_MS);
  return conversion;
}

/** The only way money is converted: exactly the shortfall, once for a replacement, on wallets read just now. */
export async function bookConversion(payouts: Payouts, approval: Approval<ConversionTerms>): Promise<void> {
  const { incidentId } = approval;
  const conversion = await withFacts(payouts, incidentId, (tx, facts) =>
    commitConversion(tx, payouts, facts, approval),
  );
  await sendConversion(payouts, conversion).catch(leaveToSweep(payouts, incidentId));
  const after = (await readCaseFile(payouts, incidentId)).conversions.find(({ id }) => id === conversion.id);
  refuseIfAny(
    present(after?.state === "abandoned" && !after.bankId && `Nothing was converted: ${after.endedBecause}.`),
  );
}

/** A live price for the plan's conversion. It commits to nothing. */
export async function quoteShortfall(
  payouts: Payouts,
  facts: Facts,
  validity: "MIN_1" | "MIN_15",
): Promise<ConversionTerms> {
  refuseIfAny(conversionBlockers(facts));
  const plan = fundingPlanFor(facts);
  if (!plan?.sell) throw refusal("not_allowed", ["There is nothing to convert."]);
  refuseIfAny(await escalateUnmatched(payouts, facts));
  const fetchedAt = payouts.clock.now();
  return { quote: await payouts.bank.quote(plan.buy, plan.sell.currency, validity), fetchedAt };
}
