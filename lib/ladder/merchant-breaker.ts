import { backoff } from "@/lib/core/retry";
import { isoTime, MINUTE } from "@/lib/core/time";
import type { Finding } from "./codes";

export const FAILURES_TO_STOP = 5;
const FIRST_PAUSE_MS = MINUTE;
const LONGEST_PAUSE_MS = 30 * MINUTE;

/** A merchant's run of failed paid requests. Each leaves it a signature that it can still settle. */
export interface Failing {
  count: number;
  /** Single requests let through since signing stopped. */
  trials: number;
  /** Set once signing has stopped: when the next trial may go. */
  retryAt?: number;
}

const pausedFrom = (at: number, trials: number): number =>
  at + backoff({ failures: trials + 1 }, FIRST_PAUSE_MS, LONGEST_PAUSE_MS);

export function afterFailure({ count, trials }: Failing = { count: 0, trials: 0 }, at: number): Failing {
  return { count: count + 1, trials, ...(count + 1 >= FAILURES_TO_STOP && { retryAt: pausedFrom(at, trials) }) };
}

/** The pause starts again as the trial is signed, so that no other request goes with it. */
export function afterTrial({ count, trials }: Failing, at: number): Failing {
  return { count, trials: trials + 1, retryAt: pausedFrom(at, trials + 1) };
}

export function breakerFindings(payeeGroup: string, failing: Failing | undefined, now: number): Finding[] {
  if (failing?.retryAt === undefined || now >= failing.retryAt) return [];
  const retryAt = isoTime(failing.retryAt);
  const reason = `${payeeGroup} failed its last ${failing.count} paid requests, so nothing was signed. Try again at ${retryAt}.`;
  return [{ code: "merchant_failing", reason, evidence: { retryAt } }];
}
