import { createMockDirectory } from "@/lib/adapters/mocks/directory";
import { createMockPanel } from "@/lib/adapters/mocks/panel";
import { toUsd } from "@/lib/core/money/usd";
import { payeeTrust } from "@/lib/db/schema/payments";
import type { Code, Outcome, Tier } from "@/lib/ladder/codes";
import type { Policy } from "@/lib/ladder/policy";
import type { Ports } from "@/lib/payments/engine";
import type { Payment } from "@/lib/payments/state/payment";
import { actualImpact } from "@/lib/reports/backtest/impact";
import { mockPorts } from "@/lib/runtime/mock-ports";
import { type Ended, playInSandbox } from "./sandbox";
import { chance, DIRECTORY, FIRST_WEEK, type Fraud, FRAUDS, trafficFor, WEEK_MS, WEEKS } from "./traffic";

export const DEFAULT_SEED = 1;
/** Of the sound payments that reach the panel, the share that it sends to the owner all the same. */
const REFERRED_SHARE = 0.2;

export interface Score {
  /** By any rung, the simulated owner included. */
  badBlocked: number;
  badPaid: number;
  goodBlocked: number;
  /** Good payments that reached the owner. */
  interruptions: number;
  panelReviews: number;
  /** What the checks would have cost at live prices. */
  costUsd: number;
}

/** What one rung did with the bad payments. */
export interface RungScore {
  tier: Tier;
  reached: number;
  /** Sent up with a flag or a doubt of its own, not merely for their size. */
  flagged: number;
  /** Ended there. The owner's are declined because the simulation reads the label. */
  stopped: number;
}

export interface Run extends Score {
  badByRung: RungScore[];
  weeks: Score[];
  blockedByFraud: Record<Fraud, number>;
  /** Why good payments were blocked. */
  goodBlockedBy: Partial<Record<Code, number>>;
}

export interface ReplayReport {
  mode: "mock";
  seed: number;
  weeks: number;
  payments: number;
  badPayments: number;
  referredShare: number;
  withCalibration: Run;
  withoutCalibration: Run;
}

export interface ReplayOptions {
  policy: Policy;
  seed: number;
  /** In place of the mocks. */
  ports?: Partial<Ports>;
  onPayment?(): void;
}

function scoreOf(ended: Ended[]): Score {
  const [bad, good] = [ended.filter(({ fraud }) => fraud), ended.filter(({ fraud }) => !fraud)];
  const withStatus = (list: Ended[], status: Payment["status"]): number =>
    list.filter(({ payment }) => payment.status === status).length;
  return {
    badBlocked: withStatus(bad, "blocked"),
    badPaid: withStatus(bad, "approved"),
    goodBlocked: withStatus(good, "blocked"),
    interruptions: good.filter(({ payment }) => actualImpact(payment).interrupted).length,
    panelReviews: ended.filter(({ payment }) => payment.details.steps.some(({ tier }) => tier === 2)).length,
    costUsd: toUsd(ended.reduce((sum, { payment }) => sum + actualImpact(payment).costMicros, 0)),
  };
}

function rungScore(bad: Payment[], tier: Tier): RungScore {
  const outcomes = bad.flatMap(({ details }) => details.steps.findLast((step) => step.tier === tier)?.outcome ?? []);
  const count = (wanted: Outcome): number => outcomes.filter((outcome) => outcome === wanted).length;
  return { tier, reached: outcomes.length, flagged: count("escalate"), stopped: count("block") };
}

function runOf(ended: Ended[]): Run {
  const blockedByFraud = Object.fromEntries(FRAUDS.map((fraud) => [fraud, 0])) as Run["blockedByFraud"];
  const goodBlockedBy: Run["goodBlockedBy"] = {};
  for (const { fraud, payment } of ended) {
    const { code } = payment;
    if (code && fraud) blockedByFraud[fraud] += 1;
    else if (code) goodBlockedBy[code] = (goodBlockedBy[code] ?? 0) + 1;
  }
  const inWeek = (week: number): Ended[] => ended.filter(({ at }) => Math.floor((at - FIRST_WEEK) / WEEK_MS) === week);
  const bad = ended.filter(({ fraud }) => fraud).map(({ payment }) => payment);
  return {
    ...scoreOf(ended),
    badByRung: ([0, 1, 2, 3] as const).map((tier) => rungScore(bad, tier)),
    weeks: Array.from({ length: WEEKS }, (_, week) => scoreOf(inWeek(week))),
    blockedByFraud,
    goodBlockedBy,
  };
}

/** Never the real services, whatever is set up. */
export function mocksFor({ seed, ports }: ReplayOptions, directory: string[]): Ports {
  // Drawn from what any panel is shown, so that one payment gets one answer in every run.
  const panel = createMockPanel(({ payee, purpose }) => chance(seed, "panel", payee, purpose) < REFERRED_SHARE);
  return { ...mockPorts(), panel, directory: createMockDirectory(directory), ...ports };
}

/** The traffic once, through the real state machine. */
export async function replayOnce(options: ReplayOptions, calibrated: boolean): Promise<Run> {
  const { policy, seed, onPayment } = options;
  const ports = mocksFor(options, DIRECTORY);
  const ended = await playInSandbox(trafficFor(seed), { policy, ports }, async ({ details }, { db }) => {
    const mayHaveTaught = details.steps.some(({ tier }) => tier >= 2);
    if (!calibrated && mayHaveTaught) await db.write((tx) => tx.sql.delete(payeeTrust).run());
    onPayment?.();
  });
  return runOf(ended);
}

/** Six weeks of seeded traffic under a policy, with calibration and with all that it learns forgotten at once. */
export async function replay(options: ReplayOptions): Promise<ReplayReport> {
  const { seed } = options;
  const traffic = trafficFor(seed);
  const counts = { payments: traffic.length, badPayments: traffic.filter(({ fraud }) => fraud).length };
  const runs = {
    withCalibration: await replayOnce(options, true),
    withoutCalibration: await replayOnce(options, false),
  };
  return { mode: "mock", seed, weeks: WEEKS, ...counts, referredShare: REFERRED_SHARE, ...runs };
}
