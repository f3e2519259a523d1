import type { Code, Outcome, Tier } from "@/lib/ladder/codes";
import { type Micros, toUsd } from "@/lib/core/money/usd";

export const SHIFTS = ["blocked", "freed", "higher", "lower"] as const;
const EXAMPLES_KEPT = 25;

/** How a draft moves a payment at tier 0. */
export type Shift = (typeof SHIFTS)[number];

export interface Decision {
  outcome: Outcome;
  plannedTier: Tier;
  codes: Code[];
}

/** What became of a payment, or would have. */
export interface Impact {
  paidMicros: Micros;
  costMicros: Micros;
  interrupted: boolean;
  /** Rungs that it would have to pass, from which no verdict was ever recorded. */
  unrecorded: Tier[];
}

export type Impacts = Record<"actual" | "inForce" | "draft", Impact>;

export interface Difference {
  id: string;
  createdAt: string;
  agentId: string;
  payee: string;
  amountUsd: number;
  /** The version that really judged it. */
  policyVersion: number;
  shift: Shift;
  /** Under the policy in force. For a shadow, as it was really decided. */
  was: Decision;
  now: Decision & { reasons: string[] };
  unrecorded: Tier[];
  /** How a rung that the draft skips really stopped it. The draft would pay it. */
  stoppedAs?: Code;
}

export interface Totals {
  spentUsd: number;
  checkCostUsd: number;
  /** Payments that reached the owner. */
  interruptions: number;
}

export interface BacktestReport {
  /** False while there is more history to read. Ask again to carry on. */
  done: boolean;
  /** From 0 to 1. */
  progress: number;
  payments: number;
  /** Those with the same outcome, planned tier and codes as they really had. */
  identical: number;
  /** How the draft differs from the policy in force. */
  shifts: Record<Shift, number>;
  /** Payments that were assumed to pass a rung, for want of a recorded verdict. */
  unrecorded: number;
  /** What really happened, under whichever version judged each payment. */
  actual: Totals;
  /** The same payments under the policy in force. For a shadow, what really happened. */
  inForce: Totals;
  draft: Totals;
  /** The newest of each shift, newest first. */
  differences: Difference[];
}

export function shiftBetween(was: Decision, now: Decision): Shift | undefined {
  if (was.outcome === "block") return now.outcome === "block" ? undefined : "freed";
  if (now.outcome === "block") return "blocked";
  if (now.plannedTier === was.plannedTier) return undefined;
  return now.plannedTier > was.plannedTier ? "higher" : "lower";
}

export function sameDecision(a: Decision, b: Decision): boolean {
  return a.outcome === b.outcome && a.plannedTier === b.plannedTier && a.codes.join() === b.codes.join();
}

interface Sum {
  paidMicros: Micros;
  costMicros: Micros;
  interruptions: number;
  unrecorded: number;
}

const NOTHING: Sum = { paidMicros: 0, costMicros: 0, interruptions: 0, unrecorded: 0 };

function plus(sum: Sum, impact: Impact): Sum {
  return {
    paidMicros: sum.paidMicros + impact.paidMicros,
    costMicros: sum.costMicros + impact.costMicros,
    interruptions: sum.interruptions + Number(impact.interrupted),
    unrecorded: sum.unrecorded + Math.sign(impact.unrecorded.length),
  };
}

type Sums = Record<keyof Impacts, Sum>;

function plusEach(sums: Sums, { actual, inForce, draft }: Impacts): Sums {
  return { actual: plus(sums.actual, actual), inForce: plus(sums.inForce, inForce), draft: plus(sums.draft, draft) };
}

function totalsOf({ paidMicros, costMicros, interruptions }: Sum): Totals {
  return { spentUsd: toUsd(paidMicros), checkCostUsd: toUsd(costMicros), interruptions };
}

/** Counts every payment and keeps only a few, so its size does not grow with history. */
export class Scoreboard {
  private readonly counts = { payments: 0, identical: 0 };
  private readonly shifts: Record<Shift, number> = { blocked: 0, freed: 0, higher: 0, lower: 0 };
  private readonly examples: Record<Shift, Difference[]> = { blocked: [], freed: [], higher: [], lower: [] };
  private sums: Sums = { actual: NOTHING, inForce: NOTHING, draft: NOTHING };

  addDecision(identical: boolean, difference: Difference | undefined): void {
    this.counts.payments += 1;
    this.counts.identical += Number(identical);
    if (!difference) return;
    this.shifts[difference.shift] += 1;
    const kept = this.examples[difference.shift];
    if (kept.push(difference) > EXAMPLES_KEPT) kept.shift();
  }

  addImpacts(impacts: Impacts): void {
    this.sums = plusEach(this.sums, impacts);
  }

  /** `pending` are the impacts so far of payments that have not ended. */
  report(progress: number, pending: Impacts[]): BacktestReport {
    const { actual, inForce, draft } = pending.reduce(plusEach, this.sums);
    return {
      done: progress >= 1,
      progress,
      ...this.counts,
      shifts: { ...this.shifts },
      unrecorded: draft.unrecorded,
      actual: totalsOf(actual),
      inForce: totalsOf(inForce),
      draft: totalsOf(draft),
      differences: Object.values(this.examples)
        .flat()
        .sort((a, b) => b.createdAt.localeCompare(a.createdAt)),
    };
  }
}
