import { z } from "zod";
import type { Micros } from "./usd";

/** Decimal places, from ISO 4217. A currency that is not here is refused, since a guess could pay 100 times over. */
const MINOR_DIGITS = {
  ...{ AUD: 2, CAD: 2, CHF: 2, CNY: 2, CZK: 2, DKK: 2, EUR: 2, GBP: 2, HKD: 2, ILS: 2, INR: 2, MXN: 2 },
  ...{ NOK: 2, NZD: 2, PLN: 2, SEK: 2, SGD: 2, USD: 2, ZAR: 2, CLP: 0, JPY: 0, KRW: 0, BHD: 3, KWD: 3 },
} as const;

export type Currency = keyof typeof MINOR_DIGITS;

export const CURRENCIES = Object.keys(MINOR_DIGITS).sort() as Currency[];
export const currencySchema = z.enum(CURRENCIES, { error: `must be one of ${CURRENCIES.join(", ")}` });

export function isCurrency(code: string): code is Currency {
  return Object.hasOwn(MINOR_DIGITS, code);
}

/** A whole number of a currency's smallest unit. */
export interface Money {
  minor: number;
  currency: Currency;
}

/** `rate` units of the pair's second currency buy one of its first, whichever side is bought. */
export interface Rate {
  pair: string;
  rate: number;
}

const DECIMAL = /^(-?)(\d{1,12})(?:\.(\d{1,12}))?$/;
const RATE_DIGITS = 10;

/** Reads major units ("25.00" or 25). More decimals than the currency has are refused, never rounded. */
export function parseMinor(amount: string | number, currency: Currency): number | undefined {
  const [, sign, whole, fraction = ""] = DECIMAL.exec(String(amount).trim()) ?? [];
  const digits = MINOR_DIGITS[currency];
  if (whole === undefined || /[1-9]/.test(fraction.slice(digits))) return undefined;
  const minor = Number(whole + fraction.padEnd(digits, "0").slice(0, digits));
  return sign && minor > 0 ? -minor : minor;
}

/** "1025.00", or "500" for yen. */
export function decimalOf({ minor, currency }: Money): string {
  const digits = MINOR_DIGITS[currency];
  const text = String(Math.abs(minor)).padStart(digits + 1, "0");
  return `${minor < 0 ? "-" : ""}${digits === 0 ? text : `${text.slice(0, -digits)}.${text.slice(-digits)}`}`;
}

const SYMBOLS: Partial<Record<Currency, string>> = { USD: "$", EUR: "€", GBP: "£" };

/** "€1,025.00" or "JPY 500". */
export function formatMoney({ minor, currency }: Money): string {
  const size = decimalOf({ minor: Math.abs(minor), currency });
  const grouped = size.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
  return `${minor < 0 ? "-" : ""}${SYMBOLS[currency] ?? `${currency} `}${grouped}`;
}

/** What `money` comes to in the pair's other currency, rounded half up as the bank rounds it. */
export function exchange(money: Money, into: Currency, { pair, rate }: Rate): Money {
  const [scaled, one] = [BigInt(rate.toFixed(RATE_DIGITS).replace(".", "")), 10n ** BigInt(RATE_DIGITS)];
  const multiplies = pair === money.currency + into;
  if (!multiplies && pair !== into + money.currency) {
    throw new RangeError(`A ${pair} rate cannot turn ${money.currency} into ${into}`);
  }
  const top = BigInt(money.minor) * 10n ** BigInt(MINOR_DIGITS[into]) * (multiplies ? scaled : one);
  const bottom = 10n ** BigInt(MINOR_DIGITS[money.currency]) * (multiplies ? one : scaled);
  return { minor: Number((2n * top + bottom) / (2n * bottom)), currency: into };
}

export function centsToMicros(cents: number): Micros {
  return cents * 10_000;
}
