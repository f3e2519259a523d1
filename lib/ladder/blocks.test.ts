import { expect, test } from "vitest";
import { type Given, NOW, input } from "@/e2e/support/rule-input";
import { usd } from "@/lib/core/money/usd";
import { checks } from "./blocks";

const blocks = (given: Given) => checks.flatMap((rule) => rule(input(given)));
const agent = (rules: object) => ({ policy: { agents: { "research-agent": rules } } });
const mandate = {
  id: "m1",
  agentId: "Research-Agent",
  task: "t",
  maxMicros: usd(5),
  payees: null,
  expiresAt: NOW + 1,
  revokedAt: null,
};
const under = (fields: object): Given => ({ intent: { mandateId: "m1" }, mandate: { ...mandate, ...fields } });
const invoice = { reference: "7", amount: "500", currency: "USD" };

test.each<[code: string, reason: string, given: Given]>([
  ["payee_denied", "mixer.example is on the deny list.", { intent: { payee: "mixer.example" } }],
  [
    "payee_denied_for_agent",
    "searchapi.example is on research-agent's deny list.",
    agent({ denyList: ["searchapi.example"] }),
  ],
  [
    "url_not_payee",
    "The URL is on other.example, which is not searchapi.example or one of its subdomains.",
    { intent: { url: "https://other.example/pay" } },
  ],
  ["over_payment_cap", "$76.00 is over the per-payment cap of $75.00.", { intent: { amountUsd: 76 } }],
  [
    "over_payment_cap",
    "$501.00 is over the cap for one invoice of $500.00.",
    { intent: { amountUsd: 501, invoice }, policy: { payouts: { allowanceUsd: 1000, perInvoiceCapUsd: 500 } } },
  ],
  ["over_agent_cap", "$0.10 is over research-agent's per-payment cap of $0.05.", agent({ perPaymentCapUsd: 0.05 })],
  [
    "over_new_payee_cap",
    "$0.10 is over the cap for a new payee of $0.00.",
    { intent: { payee: "tides.example" }, policy: { newPayeeCapUsd: 0 } },
  ],
  ["over_allowance", "$0.10 is more than the $0.00 left of the allowance ($100.00).", { used: { usd: 120 } }],
  [
    "over_budget",
    "All 3 payments of the hourly budget are used. It resets at 2027-03-17T11:00:00.000Z.",
    { policy: { budgets: [{ per: "hour", maxCount: 3 }] }, used: { usd: 0, count: 3 } },
  ],
  [
    "outside_mandate",
    "research-agent may pay only under a mandate from the owner. Send its id as mandateId.",
    agent({ requireMandate: true }),
  ],
  ["outside_mandate", "research-agent has no mandate m9.", { intent: { mandateId: "m9" } }],
  ["outside_mandate", "The owner revoked mandate m1.", under({ revokedAt: NOW })],
  ["outside_mandate", "Mandate m1 expired at 2027-03-17T10:20:00.000Z.", under({ expiresAt: NOW })],
  [
    "outside_mandate",
    "Mandate m1 covers a.example, b.example, not searchapi.example.",
    under({ payees: ["a.example", "b.example"] }),
  ],
  [
    "outside_mandate",
    "$0.10 is more than the $0.05 left of mandate m1 ($5.00).",
    { ...under({}), used: { usd: 4.95 } },
  ],
])("%s: %s", (code, reason, given) => expect(blocks(given)).toMatchObject([{ code, reason }]));

test("a mandate covers each of the payees that it names", () => {
  expect(blocks(under({ payees: ["a.example", "searchapi.example"] }))).toEqual([]);
});

test("a spent limit says when it starts again", () => {
  const [block] = blocks({ policy: { resetPeriod: "daily" }, used: { usd: 100 } });
  expect(block?.evidence).toEqual({ limit: "the allowance", endsAt: Date.parse("2027-03-18T00:00:00Z") });
});
