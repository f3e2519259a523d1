import fc from "fast-check";
import { expect, test } from "vitest";
import { positiveUsdSchema, usdSchema } from "./schema";
import { formatUsd, parseUsd, toUsd, usd, usdDecimal } from "./usd";

test.each([
  [60, 60_000_000],
  ["10.50", 10_500_000],
  [" .5 ", 500_000],
  [0.1 + 0.2, 300_000],
  [1.0000005, 1_000_001],
  ["0.00000049", 0],
  [5e-7, 1],
  [9e-8, 0],
  [1e9, 1e15],
])("%j is %i micro-dollars", (value, micros) => expect(parseUsd(value)).toBe(micros));

test.each(["", ".", "1.", "$5", "1,000", "1e3", "-1", "0x10", "five", -1, NaN, Infinity, 1e21, 1e9 + 1])(
  "%j is no amount",
  (value) => {
    expect(parseUsd(value)).toBeUndefined();
    expect(() => usd(value)).toThrow(RangeError);
  },
);

test.each([
  [0, "$0.00"],
  [800, "$0.0008"],
  [1, "$0.000001"],
  [1_250_500_000, "$1,250.50"],
  [1_000_000_123_456, "$1,000,000.123456"],
  [-60_000_000, "-$60.00"],
])("%i micro-dollars show as %s", (micros, text) => expect(formatUsd(micros)).toBe(text));

test("an amount survives the trip through dollars, as a number and as text", () => {
  const survives = (micros: number) => usd(toUsd(micros)) === micros && usd(usdDecimal(micros)) === micros;
  fc.assert(fc.property(fc.integer({ min: 0, max: 1e15 }), survives), { seed: 1, numRuns: 2000 });
  expect(usdDecimal(-1_500_000)).toBe("-1.50");
});

test("a payment must be above zero after rounding; a limit may be zero", () => {
  expect([0, 4e-7, 1e-6].map((value) => positiveUsdSchema.safeParse(value).success)).toEqual([false, false, true]);
  expect(usdSchema.parse("0")).toBe(0);
});

test("a bad amount is named", () => expect(() => usd("five")).toThrow("five is not an amount of dollars"));

test.each([
  [undefined, "is required"],
  [true, 'must be US dollars above zero and at most $1,000,000,000.00, such as 12.5 or "12.50"'],
  ["$5", 'must be US dollars above zero and at most $1,000,000,000.00, such as 12.5 or "12.50"'],
])("a payment of %j %s", (value, message) => {
  expect(positiveUsdSchema.safeParse(value).error?.issues).toMatchObject([{ message }]);
});

test("zero has no sign", () => expect(usdDecimal(0)).toBe("0.00"));
