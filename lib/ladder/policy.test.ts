import { expect, test } from "vitest";
import { wallet } from "@/e2e/support/ports";
import { parsePolicy, policySchema } from "./policy";

const REQUIRED = { allowanceUsd: 100, perPaymentCapUsd: 50 };
const parse = (fields: object) => parsePolicy({ ...REQUIRED, ...fields });
const known = (fields: object) => ({ knownPayees: [{ payee: "a.example", ...fields }] });

test("two keys make a policy, and the rest have defaults", () => {
  expect(parse({})).toEqual({
    ...REQUIRED,
    resetPeriod: "never",
    tier1MinUsd: 1,
    tier2MinUsd: 20,
    ownerMinUsd: null,
    newPayeeCapUsd: null,
    duplicateWindowMinutes: 60,
    flagFloorUsd: 0.25,
    checkBudgetUsdPerDay: 10,
    maxWaitingPerAgent: 20,
    approvalTtlMinutes: 15,
    autoPause: { blocksPerHour: 50, spendFactor: 10, minSpendUsd: 100 },
    knownPayees: [],
    denyList: [],
    agents: {},
    budgets: [],
    payouts: expect.objectContaining({ allowanceUsd: 0 }),
  });
});

test.each<[written: object, read?: object]>([
  [{ resetPeriod: " Weekly " }, { resetPeriod: "weekly" }],
  [{ denyList: ["https://www.Spam.example/x", "spam.example"] }, { denyList: ["spam.example"] }],
  [{ agents: { ops: {} } }, { agents: { ops: { denyList: [], allowedPurchases: [], requireMandate: false } } }],
  [{ agents: { ops: { allowedPurchases: [" maps "] } } }, { agents: { ops: { allowedPurchases: ["maps"] } } }],
  [known({ name: " Acme ", payTo: [wallet("A")] }), known({ name: "Acme", payTo: [wallet("a")] })],
  [
    { budgets: [{ payee: " Unlisted ", per: "DAY", maxCount: 0 }] },
    { budgets: [{ payee: "unlisted", per: "day", maxCount: 0 }] },
  ],
  [{ budgets: [{ agent: "*", payee: "*", per: "hour", maxUsd: 0 }] }],
  [known({ payTo: "rotating", metered: true })],
  [known({ payTo: [wallet("a"), wallet("b")] })],
  [{ autoPause: false }],
  [{ autoPause: { blocksPerHour: 5, spendFactor: 2 } }],
  [{ perPaymentCapUsd: 100, tier1MinUsd: 20 }],
  [{ maxWaitingPerAgent: 5, approvalTtlMinutes: 0.5, duplicateWindowMinutes: 1440 }],
  [{ knownPayees: ["a.example"], denyList: ["bad.a.example"] }],
])("accepts %j", (written, read = written) => expect(parse(written)).toMatchObject(read));

test.each([
  [{ perPaymentCapUsd: 101 }, "perPaymentCapUsd: is above the allowance of $100; lower it or raise allowanceUsd"],
  [{ tier1MinUsd: 21 }, "tier1MinUsd: is above tier2MinUsd ($20); the task check must start first"],
  [{ agents: { "*": { perPaymentCapUsd: 1 } } }, 'agents["*"]: would bind no agent: "*" works only in budgets'],
  [{ agents: { Ops: {}, other: {}, OPS: {} } }, "valid. agents.OPS: is the same agent as Ops; keep one of the two"],
  [
    { knownPayees: ["b.example", "eu.a.example"], denyList: ["a.example"] },
    "knownPayees[1]: eu.a.example is on the deny list",
  ],
  [{ denyList: ["two words"] }, 'denyList[0]: "two words" is not a domain or wallet'],
  [{ denyList: ["x ".repeat(150)] }, `denyList[0]: "${"x ".repeat(100)}" is not`],
  [{ denyList: ["*"] }, "is not a domain or wallet"],
  [{ knownPayees: ["localhost"] }, 'knownPayees[0]: "localhost" is a public suffix or a bare name'],
  [known({ meterd: true }), 'unknown field "meterd"; did you mean "metered"?'],
  [known({ name: " " }), "knownPayees[0].name"],
  [known({ payTo: "any" }), 'knownPayees[0].payTo: must be "rotating" or a list of wallets'],
  [known({ payTo: ["b.example"] }), "knownPayees[0].payTo[0]: must be a wallet address"],
  [known({ payTo: [] }), "knownPayees[0].payTo"],
  [{ budgets: [{ per: "day" }] }, "budgets[0]: needs maxUsd or maxCount"],
  [{ budgets: [{ per: "year", maxUsd: 1 }] }, "budgets[0].per"],
  [{ autoPause: true }, "autoPause"],
  [{ autoPause: { blocksPerHour: 0 } }, "autoPause.blocksPerHour"],
  [{ duplicateWindowMinutes: -1 }, "duplicateWindowMinutes"],
  [{ approvalTtlMinutes: 0 }, "approvalTtlMinutes"],
])("refuses %j", (fields, message) => expect(() => parse(fields)).toThrow(message));

test("keys are compared with each other only once each is valid", () => {
  expect(() => parse({ perPaymentCapUsd: 101, duplicateWindowMinutes: -1 })).toThrow(
    /^The policy is not valid\. duplicateWindowMinutes: [^;]+$/,
  );
});

test("a bare host is a payee only where the installation names it", () => {
  const policy = { ...REQUIRED, knownPayees: ["localhost"] };
  expect(parsePolicy(policy, ["localhost"]).knownPayees).toEqual(["localhost"]);
  expect(policySchema().safeParse(policy).success).toBe(false);
});
