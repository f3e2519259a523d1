/** A whole number of millionths of a US dollar. */
export type Micros = number;

const MICROS_PER_USD = 1_000_000;

/** Sums of amounts this large stay exact in a double. */
export const MAX_USD = 1_000_000_000;

const PLAIN_DECIMAL = /^(\d{0,12})(?:\.(\d{1,30}))?$/;

/** Reads a non-negative number or plain decimal string, rounding half up to the micro-dollar. */
export function parseUsd(value: number | string): Micros | undefined {
  const text = typeof value === "string" ? value.trim() : value < 1e-6 && value > 0 ? value.toFixed(20) : String(value);
  const [, whole = "", fraction = ""] = PLAIN_DECIMAL.exec(text) ?? [];
  if (whole === "" && fraction === "") return undefined;
  const digits = fraction.padEnd(7, "0");
  const micros = Number(whole) * MICROS_PER_USD + Number(digits.slice(0, 6)) + (Number(digits[6]) >= 5 ? 1 : 0);
  return micros <= MAX_USD * MICROS_PER_USD ? micros : undefined;
}

/** For amounts that are already known to be valid. */
export function usd(value: number | string): Micros {
  const rounded = Math.round(Number(value) * MICROS_PER_USD);
  // Nearly every amount is a whole number of micro-dollars already, and need not be read digit by digit.
  if (rounded > 0 && toUsd(rounded) === value && value <= MAX_USD) return rounded;
  const micros = parseUsd(value);
  if (micros === undefined) throw new RangeError(`${value} is not an amount of dollars`);
  return micros;
}

export function toUsd(micros: Micros): number {
  return micros / MICROS_PER_USD;
}

/** "60.00" or "0.0008": at least cents, and never rounded. */
export function usdDecimal(micros: Micros): string {
  const size = Math.abs(micros);
  const fraction = String(size % MICROS_PER_USD).padStart(6, "0");
  return `${micros < 0 ? "-" : ""}${Math.floor(size / MICROS_PER_USD)}.${fraction.replace(/0{1,4}$/, "")}`;
}

/** "$1,250.00" or "$0.0008". */
export function formatUsd(micros: Micros): string {
  const grouped = usdDecimal(Math.abs(micros)).replace(/\d(?=(\d{3})+\.)/g, "$&,");
  return `${micros < 0 ? "-" : ""}$${grouped}`;
}
