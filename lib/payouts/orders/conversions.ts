import { SECOND } from "@/lib/core/time";
import { sealedConversions } from "@/lib/db/schema/payouts";
import type { Tx } from "@/lib/db/sql";
import { formatMoney } from "@/lib/core/money/currency";
import { newId } from "@/lib/system/ids";
import { type Approval, requireReason } from "./approvals";
import type { Conversion, FxQuote } from "@/lib/payouts/bank";
import { conversionBlockers, fundBlockers, fundingPlanFor, present, unreadMail } from "@/lib/payouts/decide/blockers";
import type { Payouts } from "@/lib/payouts/context";
import { applyConversion, describeLegs, legsOf, lookUpConversion, NOTHING_CONVERTED } from "./conversion-sync";
import { type Facts, type FundingConversion, lastFailedAttempt } from "@/lib/payouts/incidents/facts";
import { hasDrifted } from "@/lib/payouts/decide/funding-plan";
import { refusal, refuseIfAny } from "@/lib/payouts/decide/refusals";
import { escalateUnmatched } from "@/lib/payouts/reconcile/unmatched";
import { insertSealed, changeConversion } from "@/lib/payouts/incidents/records";
import { type NewOrder, approvedEvent, type OrderKind } from "./order";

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

async function commit(
  tx: Tx,
  payouts: Payouts,
  facts: Facts,
  approval: Approval<ConversionTerms>,
  columns: NewOrder,
): Promise<FundingConversion> {
  const { quote } = approval.terms;
  refuseIfAny(quoteFaults(facts, approval), "stale");
  if (approval.authority === "owner") requireReason(approval.reason);
  const failed = lastFailedAttempt(facts);
  if (!failed) throw refusal("not_allowed", ["There is no failed transfer to replace."]);

  const values = {
    ...columns,
    id: newId("cnv", tx.now),
    attemptId: failed.id,
    buyMinor: quote.buy.minor,
    buyCurrency: quote.buy.currency,
    sellMinor: quote.sell.minor,
    sellCurrency: quote.sell.currency,
    rate: `${quote.rate.rate} ${quote.rate.pair}`,
    quoteId: quote.id,
    quoteExpiresAt: quote.expiresAt,
  };
  const event = approvedEvent("conversion.approved", `Buying ${describeLegs(quote)}`, columns);
  return insertSealed(tx, payouts, sealedConversions, values, event);
}

/** Buys exactly what a replacement's wallet lacks, once for that replacement. */
export const CONVERSION: OrderKind<FundingConversion, ConversionTerms, Conversion> = {
  name: "conversion",
  nothingMade: NOTHING_CONVERTED,
  lapses: true,
  ordersIn: (file) => file.conversions,
  change: changeConversion,
  blockers: (facts, authority) =>
    authority === "owner" ? conversionBlockers(facts) : [...fundBlockers(facts), ...unreadMail(facts)],
  commit,

  async send({ bank, clock }, _file, conversion, gate) {
    const { requestId, quoteId, sellCurrency } = conversion;
    if (clock.now() > conversion.quoteExpiresAt) return { state: "not_sent", reason: "Its quote has expired." };
    return bank.createConversion({ requestId, quoteId, sellCurrency, buy: legsOf(conversion).buy }, gate);
  },

  apply: applyConversion,
  lookUp: lookUpConversion,
};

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
