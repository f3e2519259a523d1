import type { Micros } from "@/lib/core/money/usd";
import { afterFailure, afterTrial, type Failing } from "./merchant-breaker";

const AMOUNTS_KEPT = 25;
const WALLETS_KEPT = 10;
const SLICES_PER_WINDOW = 30;

/** Unreviewed payments that arrived close together, so the record stays small however many there are. */
type Slice = [from: number, to: number, micros: Micros, count: number];

/** All that the rules need to know of a payee's past, in a size that does not grow. */
export interface PayeeHistory {
  name: string;
  paidCount: number;
  /** How many of those were small change. */
  smallChangeCount?: number;
  paidMicros: Micros;
  largestMicros: Micros;
  recentMicros: Micros[];
  lastPaidAt?: number;
  walletsSeen: string[];
  unconfirmedCount: number;
  unreviewed: Slice[];
  /** Rises each time a review restarts the unreviewed sum. */
  round: number;
  /** The split payment under review, whose verdict later parts wait for. */
  openReview?: string;
  /** Set while its latest paid requests have all failed. */
  failing?: Failing;
}

/** A payment's place in the unreviewed sum. */
export interface Part {
  round: number;
  at: number;
  micros: Micros;
}

/** Each is written to the ledger with its payment's event, so a backtest can replay them in order. */
export type HistoryChange =
  | { type: "part_added"; part: Part; windowMs: number }
  | { type: "part_removed"; part: Part }
  | { type: "review_opened" | "review_closed"; paymentId: string }
  | { type: "review_passed" }
  | { type: "unconfirmed"; by: 1 | -1 }
  | { type: "request_failed" | "trial_sent"; at: number }
  | { type: "recovered" }
  /** The chain showed that a payment was for another amount, or was never made. */
  | { type: "corrected"; micros: Micros; count: 0 | -1; isSmallChange?: boolean }
  | { type: "paid"; micros: Micros; at: number; name: string; wallets: string[]; isSmallChange?: boolean };

export const NO_HISTORY: PayeeHistory = {
  name: "",
  paidCount: 0,
  paidMicros: 0,
  largestMicros: 0,
  recentMicros: [],
  walletsSeen: [],
  unconfirmedCount: 0,
  unreviewed: [],
  round: 0,
};

function withPart(slices: Slice[], { at, micros }: Part, windowMs: number): Slice[] {
  const live = slices.filter(([, to, , count]) => count > 0 && to > at - windowMs);
  const last = live.at(-1);
  if (!last || at - last[0] >= windowMs / SLICES_PER_WINDOW) return [...live, [at, at, micros, 1]];
  return [...live.slice(0, -1), [Math.min(last[0], at), Math.max(last[1], at), last[2] + micros, last[3] + 1]];
}

function withoutPart(slices: Slice[], { at, micros }: Part): Slice[] {
  const index = slices.findLastIndex(([from, to, total]) => from <= at && at <= to && total >= micros);
  return slices.map((slice, place) =>
    place === index ? [slice[0], slice[1], slice[2] - micros, slice[3] - 1] : slice,
  );
}

export function applyHistoryChange(history: PayeeHistory, change: HistoryChange): PayeeHistory {
  switch (change.type) {
    case "part_added":
      return { ...history, unreviewed: withPart(history.unreviewed, change.part, change.windowMs) };
    case "part_removed":
      if (change.part.round !== history.round) return history;
      return { ...history, unreviewed: withoutPart(history.unreviewed, change.part) };
    case "review_opened":
      return { ...history, openReview: history.openReview ?? change.paymentId };
    case "review_closed":
      return history.openReview === change.paymentId ? { ...history, openReview: undefined } : history;
    case "review_passed":
      return { ...history, unreviewed: [], round: history.round + 1 };
    case "unconfirmed":
      return { ...history, unconfirmedCount: history.unconfirmedCount + change.by };
    case "request_failed":
      return { ...history, failing: afterFailure(history.failing, change.at) };
    case "trial_sent":
      return { ...history, failing: history.failing && afterTrial(history.failing, change.at) };
    case "recovered":
      return { ...history, failing: undefined };
    case "corrected":
      return {
        ...history,
        paidCount: history.paidCount + change.count,
        ...(change.isSmallChange && { smallChangeCount: (history.smallChangeCount ?? 0) + change.count }),
        paidMicros: history.paidMicros + change.micros,
      };
    case "paid":
      return {
        ...history,
        name: change.name,
        paidCount: history.paidCount + 1,
        ...(change.isSmallChange && { smallChangeCount: (history.smallChangeCount ?? 0) + 1 }),
        paidMicros: history.paidMicros + change.micros,
        largestMicros: Math.max(history.largestMicros, change.micros),
        recentMicros: [...history.recentMicros, change.micros].slice(-AMOUNTS_KEPT),
        lastPaidAt: change.at,
        walletsSeen: [...new Set([...change.wallets, ...history.walletsSeen])].slice(0, WALLETS_KEPT),
      };
  }
}

/** A slice counts whole while its newest payment is in the window, which can only make the sum larger. */
export function unreviewedSince(history: PayeeHistory, since: number): { micros: Micros; count: number } {
  const sum = { micros: 0, count: 0 };
  for (const [, to, micros, count] of history.unreviewed) {
    if (to <= since) continue;
    sum.micros += micros;
    sum.count += count;
  }
  return sum;
}

/** Of the latest payments. */
export function medianPaid({ recentMicros }: PayeeHistory): Micros {
  const sorted = recentMicros.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return Math.round(((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2);
}
