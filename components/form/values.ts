import type { Currency } from "@/lib/core/money/currency";
import { readTypedAmount, unambiguous } from "@/lib/core/money/typed-amount";

/**
 * How a field's text is read. `usd` gives a number, down to the micro-dollar, and `money` a decimal string in the
 * field's currency. `words` and `lines` give lists.
 */
export type Kind = "text" | "usd" | "money" | "number" | "words" | "lines" | "checkbox";

/** One field as it stands. Its name is its place in the request, such as `budgets.0.maxUsd`. */
export interface Entry {
  name: string;
  label: string;
  kind: Kind;
  currency: Currency;
  required: boolean;
  /** Empty for a checkbox that is not ticked. */
  text: string;
}

/** What is wrong, by the name of the field. The empty name is the form as a whole. */
export type Problems = Record<string, string | undefined>;

const USD_DECIMALS = 6;
const NUMBER = /^(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/;

function listOf(text: string, separator: RegExp): string[] {
  return text.split(separator).flatMap((item) => item.trim() || []);
}

function readEntry({ kind, currency, required, text }: Entry): { value?: unknown; problem?: string } {
  if (kind === "checkbox") return { value: text !== "" };
  if (text.trim() === "") return required ? { problem: "Fill this in." } : {};
  switch (kind) {
    case "text":
      return { value: text };
    case "words":
      return { value: listOf(text, /[\s,;]/) };
    case "lines":
      return { value: listOf(text, /\n/) };
    case "number":
      return NUMBER.test(text.trim()) ? { value: Number(text.replaceAll(",", "")) } : { problem: "Type a number." };
    default: {
      const amount = readTypedAmount(text, currency, kind === "usd" ? USD_DECIMALS : undefined);
      return "problem" in amount ? amount : { value: kind === "usd" ? Number(amount.decimal) : amount.decimal };
    }
  }
}

function put(into: object, [key = "", ...rest]: string[], value: unknown): void {
  if (rest.length > 0) {
    if (!Object.hasOwn(into, key)) Reflect.set(into, key, /^\d+$/.test(rest[0] ?? "") ? [] : {});
    put(Reflect.get(into, key), rest, value);
  } else if (value !== undefined) Reflect.set(into, key, value);
}

/** An empty field is left out. One that cannot be read is a problem, and so is never taken for "no limit". */
export function readValues(entries: Entry[]): { values: object; problems: Problems } {
  const values = {};
  const problems: Problems = {};
  for (const entry of entries) {
    const { value, problem } = readEntry(entry);
    if (problem) problems[entry.name] = problem;
    else put(values, entry.name.split("."), value);
  }
  return { values, problems };
}

export function valueAt(values: unknown, name: string): unknown {
  return name.split(".").reduce((node, key) => (node ? Reflect.get(Object(node), key) : undefined), values);
}

/** The text that reads back as this value. */
export function textOf(value: unknown, kind: Kind, multiline: boolean): string {
  if (Array.isArray(value)) return value.join(multiline ? "\n" : ", ");
  const text = String(value ?? "");
  return kind === "usd" || kind === "money" ? unambiguous(text) : text;
}
