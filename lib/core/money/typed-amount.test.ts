import fc from "fast-check";
import { expect, test } from "vitest";
import { CURRENCIES, decimalOf, formatMoney, parseMinor } from "./currency";
import { readTypedAmount, unambiguous } from "./typed-amount";

test.each([
  ["$12.50", "USD", "12.5"],
  ["1,000", "USD", "1000"],
  ["1,250.00", "USD", "1250"],
  ["25,00", "USD", "25"],
  ["1,5", "USD", "1.5"],
  [" US$ 100 ", "USD", "100"],
  ["12.50 usd", "USD", "12.5"],
  [".5", "USD", "0.5"],
  ["12.", "USD", "12"],
  ["0", "USD", "0"],
  ["007", "USD", "7"],
  ["1250.000", "USD", "1250"],
  ["1.250,50 €", "EUR", "1250.5"],
  ["1.250.000", "EUR", "1250000"],
  ["1\u202f250,50", "EUR", "1250.5"],
  ["CHF 1’250.50", "CHF", "1250.5"],
  ["₹1,25,000", "INR", "125000"],
  ["￥１，２５０", "JPY", "1250"],
  ["0,125", "KWD", "0.125"],
] as const)("%s in %s is %s", (text, currency, decimal) => {
  expect(readTypedAmount(text, currency)).toEqual({ decimal });
});

test.each([
  ["1.250", "USD", "Do you mean 1.25 or 1250?"],
  ["$10.000", "USD", "Do you mean 10 or 10000?"],
  ["1.125", "KWD", "Do you mean 1.1250 or 1125?"],
  ["1,250", "KWD", "Do you mean 1.25 or 1250?"],
  ["€5", "USD", "in USD"],
  ["5k", "USD", "in digits"],
  ["0.125", "USD", "at most 2 decimals"],
  ["1.5", "JPY", "no decimals"],
] as const)("%s in %s is answered with “%s”", (text, currency, problem) => {
  expect(readTypedAmount(text, currency)).toEqual({ problem: expect.stringContaining(problem) });
});

test.each([
  "",
  "$",
  ".",
  "lots",
  "-5",
  "(5)",
  "1e3",
  "1,0000",
  "12,34,5",
  "1234,567",
  "1.2.3",
  "1,000,00",
  "1 2",
  "5\n5",
])("%j is no amount", (text) =>
  expect(readTypedAmount(text, "USD")).toEqual({ problem: expect.stringContaining("Type an amount") }),
);

test("a field that takes fractions of a cent keeps every digit", () => {
  expect(readTypedAmount("$0.0008", "USD", 6)).toEqual({ decimal: "0.0008" });
  expect(readTypedAmount(unambiguous("1.125"), "USD", 6)).toEqual({ decimal: "1.125" });
  expect(readTypedAmount("0.0000001", "USD", 6)).toHaveProperty("problem");
});

test("an amount that Tripwire prints is read back as itself, or asked about", () => {
  const money = fc.record({ minor: fc.nat({ max: 1e12 }), currency: fc.constantFrom(...CURRENCIES) });
  const readsBack = fc.property(money, ({ minor, currency }) => {
    const filled = readTypedAmount(unambiguous(decimalOf({ minor, currency })), currency);
    expect("decimal" in filled && parseMinor(filled.decimal, currency)).toBe(minor);
    const pasted = readTypedAmount(formatMoney({ minor, currency }), currency);
    if ("decimal" in pasted) expect(parseMinor(pasted.decimal, currency)).toBe(minor);
    else expect(pasted.problem).toContain("Do you mean");
  });
  fc.assert(readsBack, { seed: 1, numRuns: 300 });
});
