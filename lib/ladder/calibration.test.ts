import { expect, test } from "vitest";
import { DAY } from "@/lib/core/time";
import { usd } from "@/lib/core/money/usd";
import {
  applyTrustSignal,
  earnsTrust,
  NO_TRUST,
  type PayeeTrust,
  stillCounts,
  thresholdsFor,
  type TrustSignal,
} from "./calibration";
import type { Rules } from "./rules";

const NOW = 100 * DAY;
const rules = { tier1Micros: usd(1), tier2Micros: usd(20) } as Rules;
const record: PayeeTrust = {
  cleanSignals: 2,
  incidents: 1,
  lastIncidentAt: 1,
  reportedAt: 2,
  overchargedAt: 3,
  wallets: ["a", "b"],
  rotating: true,
  markOnly: true,
};

test.each<[TrustSignal, Partial<PayeeTrust>]>([
  [{ type: "clean" }, { cleanSignals: 3 }],
  [{ type: "incident" }, { incidents: 2, lastIncidentAt: NOW }],
  [{ type: "reported" }, { incidents: 2, lastIncidentAt: NOW, reportedAt: NOW }],
  [{ type: "overcharged" }, { incidents: 2, lastIncidentAt: NOW, overchargedAt: NOW }],
  [{ type: "forgiven" }, { reportedAt: undefined, overchargedAt: undefined }],
  [{ type: "wallets_accepted", wallets: ["c", "b"] }, { wallets: ["c", "b", "a"] }],
  [{ type: "preferences", rotating: false }, { rotating: false }],
  [{ type: "preferences", markOnly: false }, { markOnly: false }],
])("%j changes %j and nothing else", (signal, changes) => {
  expect(applyTrustSignal(record, signal, NOW)).toEqual({ ...record, ...changes });
});

test("the twenty newest wallets stay trusted", () => {
  const wallets = Array.from({ length: 19 }, (_, n) => `new${n}`);
  expect(applyTrustSignal(record, { type: "wallets_accepted", wallets }, NOW).wallets).toEqual([...wallets, "a"]);
});

test.each<[Partial<PayeeTrust>, number | null, number]>([
  [{ cleanSignals: 0 }, null, 1],
  [{ cleanSignals: 1 }, null, 1],
  [{ cleanSignals: 2 }, null, 1.5],
  [{ cleanSignals: 6 }, null, 3.5],
  [{ cleanSignals: 8 }, null, 4],
  [{ cleanSignals: 8, lastIncidentAt: NOW }, null, 0.5],
  [{ cleanSignals: 8 }, NOW, 2],
  [{ lastIncidentAt: NOW }, NOW, 0.25],
])("a record of %j, with the agent reported at %s, scales both lines by %d", (trust, reportedAt, multiplier) => {
  expect(thresholdsFor(rules, { ...NO_TRUST, ...trust }, reportedAt, NOW)).toEqual({
    multiplier,
    tier1Micros: usd(multiplier),
    tier2Micros: usd(20 * multiplier),
  });
});

test("an incident counts for thirty days, and one that never happened does not count", () => {
  expect([stillCounts(0, 30 * DAY - 1), stillCounts(0, 30 * DAY), stillCounts(null, DAY)]).toEqual([
    true,
    false,
    false,
  ]);
});

test("trust is earned only from the first line up", () => {
  expect([earnsTrust(rules, usd(0.999999)), earnsTrust(rules, usd(1))]).toEqual([false, true]);
});
