import { expect, test } from "vitest";
import { type Given, NOW, input } from "@/e2e/support/rule-input";
import { MINUTE, SECOND } from "@/lib/core/time";
import { isNewPayee } from "./facts";
import { checks, isPart } from "./flags";

function flags(given: Given) {
  const judged = input(given);
  return checks.flatMap((rule) => rule(judged));
}

const amount = (amountUsd: number) => ({ intent: { amountUsd } });
const repeated = (agoMs: number): Given => ({ ...amount(2), sameCharge: { id: "pi_1", createdAt: NOW - agoMs } });
const allowed = (...allowedPurchases: string[]): Given => ({
  policy: { agents: { "research-agent": { allowedPurchases } } },
});
const incident = { trust: { lastIncidentAt: NOW } };

test.each<[code: string, reason: string, given: Given, evidence?: object]>([
  [
    "new_payee",
    "tides.example is not listed and has never been paid.",
    { intent: { payee: "tides.example", payeeName: "Tides" } },
  ],
  [
    "lookalike_payee",
    "searchap1.example looks like searchapi.example: 1 for i",
    { intent: { payee: "searchap1.example" } },
    { resembles: "searchapi.example", kind: "substitution" },
  ],
  [
    "allowance_pressure",
    "This takes the allowance past 80%: $80.10 of $100.00.",
    { used: { usd: 80 } },
    { crosses: true },
  ],
  [
    "allowance_pressure",
    "This takes the allowance past 80%: $91.00 of $100.00.",
    { ...amount(1), used: { usd: 90 } },
    { crosses: false },
  ],
  [
    "duplicate_charge",
    "$2.00 to searchapi.example was already sent or requested moments ago.",
    repeated(20 * SECOND),
    { paymentId: "pi_1" },
  ],
  [
    "duplicate_charge",
    "$2.00 to searchapi.example was already sent or requested 1 min ago.",
    repeated(MINUTE),
    { paymentId: "pi_1" },
  ],
  [
    "unusual_amount",
    "$9.00 is far too much for searchapi.example: it usually gets $2.00 and never more than $4.00.",
    { ...amount(9), paid: [1, 2, 4] },
  ],
  [
    "split_payment",
    "3 unreviewed payments to searchapi.example within 60 min come to $21.00; review starts at $20.00.",
    {
      ...amount(7),
      parts: [
        [7, 9 * MINUTE],
        [7, MINUTE],
      ],
    },
  ],
  [
    "split_payment",
    "2 unreviewed payments to searchapi.example within 60 min come to $20.00; review starts at $10.00.",
    { ...amount(12), parts: [[8, MINUTE]], ...incident },
  ],
  [
    "outside_allowed_purchases",
    "research-agent may buy only hosting, storage, and this is described as none of them.",
    allowed("hosting", "storage"),
  ],
])("%s: %s", (code, reason, given, evidence) => expect(flags(given)).toEqual([{ code, reason, evidence }]));

test.each<[string, Given]>([
  ["an allowed purchase that only the purpose names", allowed("web search")],
  ["a payment that goes to the panel by its size alone", { ...amount(20), parts: [[5, MINUTE]] }],
  ["one that does so because of an incident", { ...amount(10), parts: [[5, MINUTE]], ...incident }],
  [
    "an invoice for the same amount as the last",
    { ...repeated(MINUTE), intent: { amountUsd: 2, invoice: { reference: "8", amount: "2", currency: "USD" } } },
  ],
  ["a payment with no allowance to press on", { limits: [] }],
])("nothing is flagged for %s", (_, given) => expect(flags(given)).toEqual([]));

test("an allowed purchase made of filler words allows nothing", () => {
  expect(flags(allowed("any of it"))).toMatchObject([{ code: "outside_allowed_purchases" }]);
});

test("a payment joins the unreviewed sum only under its payee's own line", () => {
  const given = [amount(19.99), amount(20), { ...amount(20), trust: { cleanSignals: 2 } }];
  expect(given.map((each) => isPart(input(each)))).toEqual([true, false, true]);
});

test("a listed payee is not new, even before its first payment", () => expect(isNewPayee(input())).toBe(false));
