import { describe, expect, test } from "vitest";
import { policyFrom, valuesOf } from "@/components/policy/form/values";
import { allowanceLimit } from "@/lib/ladder/limits";
import { parsePolicy, type Policy } from "@/lib/ladder/policy";
import type { Rules } from "@/lib/ladder/rules";
import { diffPolicies, sentencesAfter } from "./diff";
import { rulesOf } from "./rules";

const [WALLET, OTHER_WALLET] = [`0x${"a".repeat(40)}`, `0x${"b".repeat(40)}`];

/** Uses every field, each away from its default. */
const FULL = parsePolicy({
  allowanceUsd: 100,
  perPaymentCapUsd: 50,
  resetPeriod: "weekly",
  tier1MinUsd: 2,
  tier2MinUsd: 10,
  ownerMinUsd: 40,
  newPayeeCapUsd: 5,
  duplicateWindowMinutes: 90,
  autoPause: { blocksPerHour: 9 },
  knownPayees: ["a.example", { payee: "b.example", name: "B, Inc", metered: true, payTo: [WALLET] }],
  denyList: ["bad.example"],
  agents: {
    ops: { perPaymentCapUsd: 9, denyList: ["a.example"], allowedPurchases: ["hosting", "mail"], requireMandate: true },
  },
  budgets: [{ agent: "ops", payee: "a.example", per: "day", maxUsd: 20, maxCount: 4 }],
  payouts: { allowanceUsd: 900, maxRateDriftBps: 20, reserveFloors: { EUR: 100 }, fundingSources: ["USD", "GBP"] },
});

function withValue(path: string, value: unknown): Policy {
  const draft = structuredClone(FULL);
  const steps = path.split(".");
  const parent = steps.slice(0, -1).reduce<object>((node, step) => Reflect.get(node, step), draft);
  Reflect.set(parent, steps.at(-1)!, value);
  return draft;
}

function leaves(value: unknown, path = ""): [string, unknown][] {
  if (typeof value !== "object" || value === null) return [[path.slice(1), value]];
  return Object.entries(value).flatMap(([key, member]) => leaves(member, `${path}.${key}`));
}

const loosens = (before: Policy, after: Policy) => diffPolicies(before, after).some((change) => change.loosens);

describe("no field is out of the diff's sight", () => {
  test.each(leaves(FULL))("%s", (path, value) => {
    const other =
      typeof value === "number"
        ? value + 1
        : typeof value === "boolean"
          ? !value
          : path === "resetPeriod"
            ? "daily"
            : "other.example";
    const changed = withValue(path, other);
    expect(diffPolicies(FULL, changed)).not.toEqual([]);
    if (typeof value !== "number") return;
    const higherIsSafer = /duplicateWindow|reserveFloors/.test(path);
    expect([loosens(FULL, changed), loosens(changed, FULL)]).toEqual([!higherIsSafer, higherIsSafer]);
  });
});

test.each<[string, unknown, boolean, boolean]>([
  ["ownerMinUsd", null, true, false],
  ["newPayeeCapUsd", null, true, false],
  ["resetPeriod", "never", false, true],
  ["autoPause", false, true, false],
  ["denyList", [], true, false],
  ["knownPayees.2", "c.example", true, false],
  ["knownPayees.1.metered", false, false, true],
  ["knownPayees.1.name", "Bee", false, false],
  ["knownPayees.1.payTo", [WALLET, OTHER_WALLET], true, false],
  ["knownPayees.1.payTo", "rotating", true, true],
  ["knownPayees.1.payTo", undefined, true, true],
  ["knownPayees.2", { payee: "b.example", payTo: "rotating" }, true, true],
  ["agents", {}, true, false],
  ["agents.OPS", { denyList: [], allowedPurchases: [], requireMandate: false }, true, false],
  ["agents.ops.requireMandate", false, true, false],
  ["agents.ops.allowedPurchases", ["hosting"], false, true],
  ["agents.ops.allowedPurchases", [], true, false],
  ["budgets", [], true, false],
  ["budgets.0.per", "hour", true, true],
  ["budgets.1", { agent: "ops", payee: "a.example", per: "day", maxUsd: 5 }, false, true],
  ["payouts.reserveFloors", {}, true, false],
  ["payouts.fundingSources", [], false, true],
])("%s = %j loosens: %s, and undoing it: %s", (path, value, forward, back) => {
  const changed = withValue(path, value);
  expect([loosens(FULL, changed), loosens(changed, FULL)]).toEqual([forward, back]);
});

test("a reset period loosens exactly when, on some day, it would forget spend that the old one counts", () => {
  const periods = ["never", "monthly", "weekly", "daily"].map((period) => withValue("resetPeriod", period));
  const days = Array.from({ length: 366 }, (_, day) => Date.UTC(2028, 0, 1 + day));
  const start = (policy: Policy, at: number) => allowanceLimit({ policy } as Rules, "purchase", at).scope.startsAt;
  for (const before of periods) {
    for (const after of periods) {
      const forgets = days.some((at) => start(after, at) > start(before, at));
      expect(loosens(before, after), `${before.resetPeriod} to ${after.resetPeriod}`).toBe(forgets);
    }
  }
});

test("blocking a payee with pinned wallets is no loosening", () => {
  expect(loosens(FULL, { ...FULL, knownPayees: ["a.example"], denyList: ["bad.example", "b.example"] })).toBe(false);
});

test.each([...rulesOf(FULL).values()].filter(({ remove }) => remove))(
  "removing $key changes that rule and no other",
  ({ key, remove }) => {
    const draft = structuredClone(FULL);
    remove!(draft);
    const changed = diffPolicies(FULL, parsePolicy(draft)).map((change) => change.key);
    expect(changed.filter((other) => !other.startsWith(`${key}/`))).toEqual([key]);
  },
);

test("a sentence stays until its rule changes", () => {
  const base = {
    policy: FULL,
    sentences: { ownerMinUsd: "Ask me from $40.", newPayeeCapUsd: "Cap new vendors at $5." },
  };
  expect(sentencesAfter(base, withValue("ownerMinUsd", 30), {})).toEqual({ newPayeeCapUsd: "Cap new vendors at $5." });
});

describe("the form", () => {
  const submitted = (values: ReturnType<typeof valuesOf>) =>
    parsePolicy(JSON.parse(JSON.stringify(policyFrom(values))));

  test("carries every value through unchanged", () => {
    const nudged = leaves(FULL)
      .filter(([, value]) => typeof value === "number")
      .map(([path, value]) => withValue(path, Number(value) + 1));
    for (const policy of [FULL, withValue("autoPause", false), ...nudged])
      expect(submitted(valuesOf(policy))).toEqual(policy);
  });
});
