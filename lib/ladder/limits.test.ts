import { expect, test } from "vitest";
import { type Given, intentOf, input } from "@/e2e/support/rule-input";
import { usd } from "@/lib/core/money/usd";
import { candidateOf } from "./candidate";
import { mandateLimit, targetsOf } from "./limits";

const invoice = { reference: "7", amount: "5", currency: "USD" };
const limits = (given: Given) => input(given).facts.limits.map(({ limit }) => limit);
const span = (from: string, to: string) => ({ startsAt: Date.parse(from), endsAt: Date.parse(to) });
const EVER = { startsAt: 0, endsAt: Number.MAX_SAFE_INTEGER };

test.each([
  [{}, true, ["payee:searchapi.example", "purchases"]],
  [{ payee: "eu.tides.example" }, false, ["payee:eu.tides.example", "payee:tides.example", "purchases", "unlisted"]],
  [{ mandateId: "m1" }, true, ["payee:searchapi.example", "mandate:m1", "purchases"]],
  [{ invoice }, false, ["payee:searchapi.example", "invoices"]],
])("%j, listed %s, counts toward %j", (fields, listed, targets) => {
  expect(targetsOf(candidateOf(intentOf(fields)), listed)).toEqual(targets);
});

test.each([
  ["never", EVER],
  ["daily", span("2027-03-17", "2027-03-18")],
  ["weekly", span("2027-03-15", "2027-03-22")],
  ["monthly", span("2027-03-01", "2027-04-01")],
])("an allowance that resets %s is shared by all agents over that period", (resetPeriod, period) => {
  expect(limits({ policy: { resetPeriod } })).toEqual([
    {
      code: "over_allowance",
      label: "the allowance",
      maxMicros: usd(100),
      scope: { agent: "", target: "purchases", ...period },
    },
  ]);
});

test.each([
  [{}, "the daily budget", "", "purchases"],
  [{ agent: "*" }, "research-agent's daily budget", "research-agent", "purchases"],
  [{ agent: "Research-Agent" }, "research-agent's daily budget", "research-agent", "purchases"],
  [{ payee: "*" }, "the daily budget for tides.example", "", "payee:tides.example"],
  [{ payee: "eu.tides.example" }, "the daily budget for eu.tides.example", "", "payee:eu.tides.example"],
  [{ payee: "unlisted" }, "the daily budget for unlisted payees", "", "unlisted"],
])("the budget %j is %s", (fields, label, agent, target) => {
  const budgets = [{ per: "day", maxUsd: 5, maxCount: 2, ...fields }];
  expect(limits({ intent: { payee: "eu.tides.example" }, policy: { budgets } }).slice(1)).toEqual([
    {
      code: "over_budget",
      label,
      maxMicros: usd(5),
      maxCount: 2,
      scope: { agent, target, ...span("2027-03-17", "2027-03-18") },
    },
  ]);
});

test("an invoice meets its own allowance, and only the budgets that name its payee", () => {
  const budgets = [undefined, "*", "unlisted", "searchapi.example"].map((payee, maxUsd) => ({
    per: "week",
    maxUsd,
    payee,
  }));
  expect(limits({ intent: { invoice }, policy: { budgets, payouts: { allowanceUsd: 900 } } })).toMatchObject([
    { label: "the allowance for invoices", maxMicros: usd(900), scope: { target: "invoices" } },
    { label: "the weekly budget for searchapi.example", maxMicros: usd(3) },
  ]);
});

test("a mandate's total never resets", () => {
  const mandate = { id: "m1", agentId: "a", task: "t", maxMicros: 5, payees: null, expiresAt: 9, revokedAt: null };
  expect(mandateLimit(mandate).scope).toEqual({ agent: "", target: "mandate:m1", ...EVER });
});
