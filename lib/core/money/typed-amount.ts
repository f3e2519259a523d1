import { type Currency, decimalOf } from "./currency";

/** `decimal` is plain, such as "1250.5". `problem` is a whole sentence for the person who typed it. */
export type TypedAmount = { decimal: string } | { problem: string };

const MARKED = /^([\p{L}\p{Sc}]*)\s*(.*?)\s*([\p{L}\p{Sc}]*)$/su;

/** Each captures the whole part and the fraction. Thousands must be grouped properly, so a slip is never a guess. */
const NOTATIONS = [
  /^(\d*)(?:\.(\d*))?$/, // 1250.50
  /^([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/, // 1,250.50 and 1,25,000
  /^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$/, // 1.250,50
  /^([1-9]\d{0,2}(?:[ '’]\d{3})+)(?:[.,](\d+))?$/, // 1 250,50 and 1'250.50
  /^(\d+),(\d\d?)$/, // 25,00
  /^(0),(\d+)$/, // 0,005
];

/** A separator before exactly three digits starts the decimals in one country and the thousands in the next. */
const ONE_SEPARATOR = /^([1-9]\d{0,2})([.,])(\d{3})$/;

function decimalsOf(currency: Currency): number {
  return decimalOf({ minor: 0, currency }).split(".")[1]?.length ?? 0;
}

export function namesCurrency(mark: string, currency: Currency): boolean {
  const format = new Intl.NumberFormat("en", { style: "currency", currency, currencyDisplay: "narrowSymbol" });
  const symbol = format.formatToParts(0).find(({ type }) => type === "currency")?.value ?? currency;
  return ["", currency, symbol, currency.slice(0, 2) + symbol].some(
    (name) => name.toUpperCase() === mark.toUpperCase(),
  );
}

function plainDecimal(whole: string, fraction = ""): string {
  const digits = whole.replace(/\D/g, "").replace(/^0+/, "") || "0";
  return `${digits}.${fraction}`.replace(/\.?0*$/, "");
}

/** A plain decimal, written so that `readTypedAmount` has no need to ask about it: 1.125 becomes "1.1250". */
export function unambiguous(decimal: string): string {
  return ONE_SEPARATOR.test(decimal) ? `${decimal}0` : decimal;
}

/** Reads an amount as people type one. It never rounds, and asks where two readings are possible. */
export function readTypedAmount(text: string, currency: Currency, mostDecimals = decimalsOf(currency)): TypedAmount {
  const [, before = "", number = "", after = ""] = MARKED.exec(text.normalize("NFKC").trim()) ?? [];
  const [, whole, fraction] = NOTATIONS.map((notation) => notation.exec(number)).find(Boolean) ?? [];
  if (whole === undefined || !/\d/.test(number)) return { problem: "Type an amount, such as 12.50 or 1,000." };
  if (![before, after].every((mark) => namesCurrency(mark, currency))) {
    return { problem: `Type the amount in ${currency}, in digits.` };
  }

  const [, left, separator, right] = ONE_SEPARATOR.exec(number) ?? [];
  if (left && (separator === "." || decimalsOf(currency) === 3)) {
    const small = unambiguous(plainDecimal(left, right));
    return { problem: `Do you mean ${small} or ${left}${right}? Type the one that you mean.` };
  }

  const decimal = plainDecimal(whole, fraction);
  if ((decimal.split(".")[1]?.length ?? 0) <= mostDecimals) return { decimal };
  return { problem: mostDecimals === 0 ? `${currency} has no decimals.` : `Use at most ${mostDecimals} decimals.` };
}
