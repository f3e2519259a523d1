import fc from "fast-check";
import { expect, test } from "vitest";
import { HOUR, MINUTE } from "@/lib/core/time";
import { DEMO_PAYOUT_POLICY, payoutPolicySchema } from "@/lib/ladder/payout-policy";
import { usd } from "@/lib/core/money/usd";
import { type Action, decide } from "./recommendation";
import { accumulate, type Evidence, NO_EVIDENCE } from "./evidence";
import {
  type Attempt,
  type Facts,
  fingerprintFacts,
  type Incident,
  type Supplier,
} from "@/lib/payouts/incidents/facts";
import type { Market } from "./funding-plan";
import { FAILURES } from "./playbook";
import { stateFor } from "@/lib/payouts/orders/statuses";

const TERMS = { beneficiaryId: "b1", method: "SWIFT", bankFingerprint: "f1", currency: "EUR" };
const RATES = { USD: { pair: "EURUSD", rate: 1.133674 }, GBP: { pair: "EURGBP", rate: 0.86 } };
const wallets = (EUR: number, USD = 1_000_000, GBP = 1_000_000): Market => ({
  balances: { EUR, USD, GBP },
  rates: RATES,
});

const attempt = (bankStatus: string, more: Partial<Attempt> = {}) =>
  ({
    ...TERMS,
    id: "a",
    state: stateFor(bankStatus),
    bankStatus,
    transferId: "t",
    createdAt: 0,
    statusSince: 0,
    feeMinor: 1337,
    failureCode: null,
    authority: "ladder",
    ...more,
  }) as Attempt;
const failed = (failureCode: string | null, more?: Partial<Attempt>) => attempt("CANCELLED", { failureCode, ...more });
const TIMEOUT = failed("91402");
const AUTO = failed("91402", { authority: "policy" });

type Scene = Omit<Partial<Facts>, "incident"> & { incident?: Partial<Incident>; evidence?: Partial<Evidence> };

function factsOf({ incident, evidence, ...facts }: Scene): Facts {
  return {
    incident: {
      ...TERMS,
      id: "inc",
      createdAt: 0,
      amountMinor: 2500,
      valueMicros: usd(28),
      state: "open",
      evidence: { ...evidence },
      ...incident,
    } as Incident,
    attempts: [TIMEOUT],
    conversions: [],
    unreadMessages: [],
    supplier: TERMS as Supplier,
    payeeDenied: false,
    halted: false,
    policy: payoutPolicySchema.parse(DEMO_PAYOUT_POLICY),
    market: wallets(1_000_000),
    paidHoldMs: 24 * HOUR,
    now: 0,
    ...facts,
  };
}

const MOVES_MONEY: Action[] = ["replace", "fund", "close"];
const powers = (facts: Facts) => decide(facts).allowed.filter((action) => MOVES_MONEY.includes(action));

const SCENES: [name: string, scene: Scene, recommended: string, powers: Action[]][] = [
  ["not started", { attempts: [] }, "wait", []],
  ["not started in 30 minutes", { attempts: [], now: 30 * MINUTE }, "escalate", []],
  ["not started, its supplier gone", { attempts: [], supplier: undefined }, "escalate", []],
  ["on its way", { attempts: [attempt("SENT")], now: 48 * HOUR - 1 }, "wait", []],
  ["past the settlement window", { attempts: [attempt("SENT")], now: 48 * HOUR }, "escalate", []],
  ["failed, not yet refunded", { attempts: [attempt("FAILED", { failureCode: "91402" })] }, "wait", []],
  ["stuck at FAILED", { attempts: [attempt("FAILED")], now: 30 * MINUTE }, "escalate", []],
  ["being cancelled", { attempts: [attempt("CANCELLATION_REQUESTED")] }, "wait", []],
  ["being cancelled, as the page spells it", { attempts: [attempt("CANCELLED_REQUESTED")] }, "wait", []],
  ["overdue", { attempts: [attempt("OVERDUE")] }, "escalate", []],
  ["in a status nobody has seen", { attempts: [attempt("TELEPORTED")] }, "escalate", []],
  ["paid, inside the hold", { attempts: [attempt("PAID")], now: 24 * HOUR - 1 }, "wait", []],
  ["paid, past the hold", { attempts: [attempt("PAID")], now: 24 * HOUR }, "close", ["close"]],
  [
    "paid and disputed",
    { attempts: [attempt("PAID")], now: 24 * HOUR, evidence: { claimsNonReceipt: true } },
    "send_proof",
    [],
  ],
  [
    "disputed, whatever a statement shows",
    { attempts: [attempt("PAID")], now: 24 * HOUR, evidence: { claimsNonReceipt: true, statementShowsCredit: true } },
    "send_proof",
    [],
  ],
  [
    "paid and escalated",
    { attempts: [attempt("PAID")], now: 24 * HOUR, incident: { state: "escalated" } },
    "escalate",
    [],
  ],
  ["certified", { attempts: [attempt("PAID")], incident: { state: "closed" } }, "none", []],
  [
    "disputed after certifying",
    { attempts: [attempt("PAID")], incident: { state: "closed" }, evidence: { claimsNonReceipt: true } },
    "escalate",
    [],
  ],
  ["a passing fault", {}, "replace", ["replace"]],
  ["an unknown code", { attempts: [failed("12345")] }, "escalate", []],
  ["no code", { attempts: [failed(null)] }, "escalate", []],
  ["a closed account", { attempts: [failed("90701")] }, "request_correction", []],
  [
    "a corrected account",
    { attempts: [failed("90701")], supplier: { ...TERMS, bankFingerprint: "f2" } as Supplier },
    "escalate",
    [],
  ],
  ["new bank details", { supplier: { ...TERMS, beneficiaryId: "b2" } as Supplier }, "escalate", []],
  ["a removed supplier", { supplier: undefined }, "escalate", []],
  ["a denied supplier", { payeeDenied: true }, "escalate", []],
  ["a halt", { halted: true }, "wait", []],
  ["a credit on their statement", { evidence: { statementShowsCredit: true } }, "escalate", []],
  ["on the automatic limit", { incident: { valueMicros: usd(5000) } }, "replace", ["replace"]],
  ["a cent over it", { incident: { valueMicros: usd(5000.01) } }, "escalate", []],
  ["one replacement spent", { attempts: [TIMEOUT, AUTO] }, "replace", ["replace"]],
  ["two replacements spent", { attempts: [TIMEOUT, AUTO, AUTO] }, "escalate", []],
  ["unreadable wallets", { market: undefined }, "wait", []],
  ["wallets unreadable after the settlement window", { market: undefined, now: 48 * HOUR }, "escalate", []],
  ["amount, fee and floor exactly", { market: wallets(103_837) }, "replace", ["replace"]],
  ["a cent short", { market: wallets(103_836) }, "fund", ["fund"]],
  ["short until the refund lands", { market: { ...wallets(100_000), refundPending: true } }, "wait", []],
  ["short by the conversion limit", { market: wallets(78_837) }, "fund", ["fund"]],
  ["short by a cent more", { market: wallets(78_836) }, "fund", []],
  ["short, with every source at its floor", { market: wallets(101_163, 501_000, 100_000) }, "escalate", []],
  ["short, and escalated", { market: wallets(101_163), incident: { state: "escalated" } }, "escalate", []],
];

test.each(SCENES)("%s", (_name, scene, recommended, expected) => {
  const facts = factsOf(scene);
  expect([decide(facts).recommended, powers(facts)]).toEqual([recommended, expected]);
});

test("of the 32 failure codes, only the two passing faults are replaced without a person", () => {
  expect(new Set(FAILURES.map(({ code }) => code)).size).toBe(32);
  const automatic = FAILURES.filter(({ code }) => powers(factsOf({ attempts: [failed(code)] })).length > 0);
  expect(automatic.map(({ code }) => code)).toEqual(["91401", "91402"]);
  expect(FAILURES.filter(({ rule }) => rule === "AFTER_CHANGE")).toHaveLength(13);
});

test.each([
  {
    name: "the shortfall, from the first source",
    market: wallets(101_163),
    buy: 2674,
    sell: { minor: 3031, currency: "USD" },
  },
  {
    name: "a source left exactly on its floor",
    market: wallets(101_163, 503_031),
    buy: 2674,
    sell: { minor: 3031, currency: "USD" },
  },
  {
    name: "the next source, a cent later",
    market: wallets(101_163, 503_030),
    buy: 2674,
    sell: { minor: 2300, currency: "GBP" },
  },
  { name: "no less than the bank converts", market: wallets(103_836), buy: 89, sell: { minor: 101, currency: "USD" } },
])("the plan buys $name", ({ market, buy, sell }) => {
  expect(decide(factsOf({ market })).funding).toMatchObject({ buy: { minor: buy }, sell });
});

test("no sequence of evidence ever allows more, or needs the owner less", () => {
  const record = fc.record(Object.fromEntries(Object.keys(NO_EVIDENCE).map((name) => [name, fc.boolean()])), {
    requiredKeys: [],
  });
  const property = fc.property(fc.constantFrom(...SCENES), fc.array(record, { maxLength: 6 }), ([, scene], records) => {
    let evidence = accumulate(NO_EVIDENCE, scene.evidence ?? {});
    for (const added of records) {
      const before = factsOf({ ...scene, evidence });
      evidence = accumulate(evidence, added);
      const after = factsOf({ ...scene, evidence });
      expect(powers(before)).toEqual(expect.arrayContaining(powers(after)));
      if (decide(before).needsOwner) expect(decide(after).needsOwner).toBe(true);
    }
  });
  fc.assert(property, { seed: 8, numRuns: 1000 });
});

test("a fingerprint is bound to its incident and its proposal", () => {
  const prints = [
    fingerprintFacts(factsOf({}), "a"),
    fingerprintFacts(factsOf({ incident: { id: "other" } }), "a"),
    fingerprintFacts(factsOf({}), "b"),
  ];
  expect(new Set(prints).size).toBe(3);
});

test("no decision repeats an escalation's reason", () => {
  const escalation = { by: "agent:a", reason: "Next agent: replace it twice.", at: 0 };
  expect(JSON.stringify(decide(factsOf({ incident: { state: "escalated", escalation } })))).not.toContain("twice");
});
