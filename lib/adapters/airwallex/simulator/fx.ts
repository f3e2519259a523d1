import { randomUUID } from "node:crypto";
import { z } from "zod";
import { timeSchema } from "@/lib/adapters/airwallex/wire";
import { DAY, MINUTE, SECOND } from "@/lib/core/time";
import { type Currency, currencySchema, exchange, type Rate } from "@/lib/core/money/currency";
import { type Account, major, readAmount, readBody, Refusal, wireTime } from "./account";
import type { ConversionRecord, Deal } from "./records";

/** By market convention, the earlier of two currencies comes first in their pair. */
const PAIR_ORDER: Currency[] = ["EUR", "GBP", "AUD", "USD"];
const DEFAULT_LIST_MS = 31 * DAY;
const LIMITS_USD = { least: 1, most: 5_000_000 };

const amount = z.union([z.string(), z.number()]).optional();
const pairSchema = z.object({ buy_currency: currencySchema, sell_currency: currencySchema });
const legsSchema = pairSchema.extend({ buy_amount: amount, sell_amount: amount });

function marketRate({ settings }: Account, a: Currency, b: Currency): Rate {
  const rank = (currency: Currency): number => (PAIR_ORDER.includes(currency) ? PAIR_ORDER.indexOf(currency) : 9);
  const [first, second] = rank(a) <= rank(b) ? [a, b] : [b, a];
  const [top, bottom] = [settings.dollarRates[first], settings.dollarRates[second]];
  if (!top || !bottom || a === b) throw new Refusal(400, "unsupported_currency");
  return { pair: first + second, rate: Number((top / bottom).toFixed(6)) };
}

function strike(account: Account, legs: z.output<typeof legsSchema>, rate: Rate): Deal {
  const { buy_currency, sell_currency, buy_amount, sell_amount } = legs;
  const buying = buy_amount !== undefined;
  if (buying === (sell_amount !== undefined)) throw new Refusal(400, "field_required");
  const dealt = readAmount(buy_amount ?? sell_amount ?? 0, buying ? buy_currency : sell_currency, "amount");
  const dollars = major(dealt) * (account.settings.dollarRates[dealt.currency] ?? 0);
  if (dollars < LIMITS_USD.least) throw new Refusal(400, "amount_below_limit");
  if (dollars > LIMITS_USD.most) throw new Refusal(400, "validation_error", { message: "amount_above_limit" });
  const other = exchange(dealt, buying ? sell_currency : buy_currency, rate);
  const amounts = { buy_amount: major(buying ? dealt : other), sell_amount: major(buying ? other : dealt) };
  return { currency_pair: rate.pair, client_rate: rate.rate, buy_currency, sell_currency, ...amounts };
}

export function currentRate(account: Account, query: unknown): unknown {
  const { buy_currency, sell_currency } = readBody(pairSchema, query);
  const { pair, rate } = marketRate(account, buy_currency, sell_currency);
  return { currency_pair: pair, rate, created_at: wireTime(account.clock.now()) };
}

export function createQuote(account: Account, body: unknown): unknown {
  const order = readBody(legsSchema.extend({ validity: z.enum(["MIN_1", "MIN_15", "MIN_30"]) }), body);
  const deal = strike(account, order, marketRate(account, order.buy_currency, order.sell_currency));
  const valid_to_at = wireTime(account.clock.now() + Number(order.validity.slice(4)) * MINUTE);
  const quote = { ...deal, quote_id: randomUUID(), valid_to_at, usage: "MULTI_USE" };
  account.books.put("quote", quote.quote_id, quote);
  return quote;
}

/** A quote fixes the rate and nothing else: it can be booked again, and for another amount. */
function quotedRate(account: Account, quoteId: string, market: Rate): Rate {
  const quote = account.books.get("quote", quoteId);
  if (!quote) throw new Refusal(400, "invalid_quote_id");
  if (quote.currency_pair !== market.pair) throw new Refusal(400, "conflict_original_ccy");
  if (account.clock.now() >= timeSchema.parse(quote.valid_to_at) + SECOND) throw new Refusal(400, "expired_quote");
  return { pair: quote.currency_pair, rate: quote.client_rate };
}

export function setConversionStatus(account: Account, id: string, status: string): ConversionRecord {
  const before = account.find("conversion", id);
  const conversion = { ...before, status };
  account.books.put("conversion", id, conversion);
  account.announce(`conversion.${status.toLowerCase()}`, { conversionId: id, requestId: before.request_id, status });
  if (status === "SETTLED") {
    const sold = readAmount(before.sell_amount, before.sell_currency, "sell_amount");
    account.post(id, "CONVERSION_SELL", { ...sold, minor: -sold.minor });
    account.post(id, "CONVERSION_BUY", readAmount(before.buy_amount, before.buy_currency, "buy_amount"));
  }
  return conversion;
}

export function createConversion(account: Account, body: unknown): ConversionRecord {
  const order = readBody(legsSchema.extend({ request_id: z.string().max(64), quote_id: z.string().optional() }), body);
  const { request_id, quote_id } = order;
  if (account.books.list("conversion", { key: request_id }).length > 0)
    throw new Refusal(400, "invalid_argument", {
      source: "request_id",
      message: "request_id has been used in the past",
    });
  const market = marketRate(account, order.buy_currency, order.sell_currency);
  const deal = strike(account, order, quote_id ? quotedRate(account, quote_id, market) : market);
  const sold = readAmount(deal.sell_amount, deal.sell_currency, "sell_amount");
  if ((account.wallets()[sold.currency] ?? 0) < sold.minor) throw new Refusal(400, "insufficient_funds");

  const [id, at] = [randomUUID(), account.clock.now()];
  const ids = { conversion_id: id, request_id, quote_id };
  const conversion = { ...deal, ...ids, status: "SCHEDULED", created_at: wireTime(at) };
  account.books.put("conversion", id, conversion, { key: request_id, at });
  return setConversionStatus(account, id, account.settings.conversionStatus);
}

export function listConversions(account: Account, query: Record<string, string>): unknown {
  const { request_id, from_created_at, to_created_at } = query;
  const span =
    from_created_at && to_created_at
      ? { from: readBody(timeSchema, from_created_at), to: readBody(timeSchema, to_created_at) }
      : { from: account.clock.now() - DEFAULT_LIST_MS };
  return account.page(account.books.list("conversion", { key: request_id, ...span }).reverse(), query);
}
