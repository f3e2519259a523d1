import { expect, test } from "vitest";
import { floorMinorOf, payoutPolicySchema } from "./payout-policy";

test("by default no invoice may be paid", () => {
  expect(payoutPolicySchema.parse({})).toEqual({
    allowanceUsd: 0,
    perInvoiceCapUsd: 0,
    autoReplaceLimitUsd: 5000,
    maxAutoReplacements: 2,
    settlementWindowHours: 48,
    autoConvertLimitMinor: 25_000,
    maxRateDriftBps: 50,
    maxQuoteAgeMs: 300_000,
    reserveFloors: {},
    fundingSources: ["USD"],
  });
});

test("a reserve floor is written in major units, and is zero when left out", () => {
  const policy = payoutPolicySchema.parse({ reserveFloors: { EUR: 10.5, JPY: 500 } });
  expect((["EUR", "JPY", "GBP"] as const).map((currency) => floorMinorOf(policy, currency))).toEqual([1050, 500, 0]);
});

test.each([
  ["euro", 1, "is not a currency that Tripwire pays in; use a code such as EUR"],
  ["JPY", 0.5, "is not an amount of JPY"],
])("a floor in %s of %d %s", (currency, amount, message) => {
  const { error } = payoutPolicySchema.safeParse({ reserveFloors: { [currency]: amount } });
  expect(error?.issues).toEqual([{ code: "custom", path: ["reserveFloors", currency], message }]);
});
