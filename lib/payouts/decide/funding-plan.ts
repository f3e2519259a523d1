import { floorMinorOf, type PayoutPolicy } from "@/lib/ladder/payout-policy";
import { type Currency, exchange, formatMoney, type Money, type Rate } from "@/lib/core/money/currency";
import type { Balances } from "@/lib/payouts/bank";

/** The bank converts no less than one US dollar's worth. */
const SMALLEST_CONVERSION: Money = { minor: 100, currency: "USD" };

/** What the bank showed when a decision was made. */
export interface Market {
  balances: Balances;
  /** Between the invoice's currency and each of these. Read only when its wallet is short. */
  rates: Partial<Record<Currency, Rate>>;
  /** The cancelled transfer's money has not reached the wallet yet. */
  refundPending?: boolean;
}

export interface FundingSource {
  held: Money;
  floor: Money;
  /** Absent when no rate could be read. */
  cost?: Money;
  rate?: Rate;
  keepsFloor: boolean;
}

export interface FundingPlan {
  held: Money;
  floor: Money;
  amount: Money;
  /** The last transfer's fee, the best estimate of the next. */
  fee: Money;
  missing: Money;
  /** What is missing, or the smallest conversion if that is more. */
  buy: Money;
  sources: FundingSource[];
  /** From the first source that can pay and keep its floor. */
  sell?: Money;
  needsOwner: boolean;
}

export function shortfallMinor(amount: Money, feeMinor: number, balances: Balances, policy: PayoutPolicy): number {
  return amount.minor + feeMinor + floorMinorOf(policy, amount.currency) - (balances[amount.currency] ?? 0);
}

function smallestPurchase(currency: Currency, { rates }: Market): number {
  if (currency === "USD") return SMALLEST_CONVERSION.minor;
  return rates.USD ? exchange(SMALLEST_CONVERSION, currency, rates.USD).minor + 1 : 0;
}

function priceSource(currency: Currency, buy: Money, market: Market, policy: PayoutPolicy): FundingSource {
  const held = { minor: market.balances[currency] ?? 0, currency };
  const floor = { minor: floorMinorOf(policy, currency), currency };
  const rate = market.rates[currency];
  const cost = rate && exchange(buy, currency, rate);
  return { held, floor, cost, rate, keepsFloor: cost !== undefined && held.minor - cost.minor >= floor.minor };
}

/** Nothing when the wallet covers the amount, the fee and its floor. */
export function planFunding(
  amount: Money,
  feeMinor: number,
  market: Market,
  policy: PayoutPolicy,
): FundingPlan | undefined {
  const { currency } = amount;
  const missingMinor = shortfallMinor(amount, feeMinor, market.balances, policy);
  if (missingMinor <= 0) return undefined;

  const buy = { minor: Math.max(missingMinor, smallestPurchase(currency, market)), currency };
  const others = policy.fundingSources.filter((source) => source !== currency);
  const sources = others.map((source) => priceSource(source, buy, market, policy));
  return {
    held: { minor: market.balances[currency] ?? 0, currency },
    floor: { minor: floorMinorOf(policy, currency), currency },
    amount,
    fee: { minor: feeMinor, currency },
    missing: { minor: missingMinor, currency },
    buy,
    sources,
    sell: sources.find((source) => source.keepsFloor)?.cost,
    needsOwner: buy.minor > policy.autoConvertLimitMinor,
  };
}

export function describeShortfall({ held, amount, fee, floor, missing }: FundingPlan): string {
  const needs = `${formatMoney(amount)}, a ${formatMoney(fee)} fee and its ${formatMoney(floor)} floor`;
  return `The ${held.currency} wallet holds ${formatMoney(held)}, which is ${formatMoney(missing)} short of ${needs}.`;
}

export function describeSource({ held, floor, cost }: FundingSource): string {
  if (!cost) return `No ${held.currency} rate could be read.`;
  return `${held.currency} holds ${formatMoney(held)} and cannot sell ${formatMoney(cost)} and keep ${formatMoney(floor)}.`;
}

/** Whether a quote sells more than the plan allows. One minor unit is rounding, not drift. */
export function hasDrifted(planned: Money, quoted: Money, { maxRateDriftBps }: PayoutPolicy): boolean {
  const extra = quoted.minor - planned.minor;
  return extra > 1 && extra * 10_000 > planned.minor * maxRateDriftBps;
}
