import { DAY, HOUR, MINUTE, spanOf } from "@/lib/core/time";
import { type Code, freesRequestKey } from "@/lib/ladder/codes";
import type { Policy } from "@/lib/ladder/policy";
import { formatUsd, type Micros, usd } from "@/lib/core/money/usd";

const SLICE_MS = 5 * MINUTE;
const WEEK = 7 * DAY;

/** An agent's recent past, in a size that does not grow. */
export interface Activity {
  slices: [startsAt: number, micros: Micros, blocks: number][];
  /** Earlier hours, each busier than all that follow it, so the first is the busiest of the week. */
  peaks: [startsAt: number, micros: Micros][];
}

export const NO_ACTIVITY: Activity = { slices: [], peaks: [] };

/** A free answer is no sign of an agent gone wrong. Nor is a spent budget, which resets by itself where a pause does not. */
const NO_FAULT: Code[] = ["cancelled", "nothing_to_pay", "over_budget", "over_allowance"];

/** Whether a payment that ends with this code counts as a block against its agent. */
export const isFault = (code: Code): boolean => !freesRequestKey(code) && !NO_FAULT.includes(code);

function withPeak(peaks: Activity["peaks"], startsAt: number, micros: Micros): Activity["peaks"] {
  return micros === 0 ? peaks : [...peaks.filter(([, peak]) => peak > micros), [startsAt, micros]];
}

/** Turns each calendar hour that lies wholly before the last sixty minutes into a peak. */
function aged({ slices, peaks }: Activity, now: number): Activity {
  const cutoff = spanOf("hour", now - HOUR).startsAt;
  const hours = new Map<number, Micros>();
  for (const [at, micros] of slices.filter(([startsAt]) => startsAt < cutoff)) {
    const hour = spanOf("hour", at).startsAt;
    hours.set(hour, (hours.get(hour) ?? 0) + micros);
  }
  const folded = [...hours].reduce((kept, [hour, micros]) => withPeak(kept, hour, micros), peaks);
  return { slices: slices.filter(([at]) => at >= cutoff), peaks: folded.filter(([at]) => at >= cutoff - WEEK) };
}

export function withActivity(activity: Activity, now: number, micros: Micros, blocks: number): Activity {
  const { slices, peaks } = aged(activity, now);
  const startsAt = now - (now % SLICE_MS);
  const last = slices.at(-1);
  if (!last || last[0] < startsAt) return { slices: [...slices, [startsAt, micros, blocks]], peaks };
  return { slices: [...slices.slice(0, -1), [last[0], last[1] + micros, last[2] + blocks]], peaks };
}

function lastHour({ slices }: Activity, now: number): { micros: Micros; blocks: number } {
  const recent = slices.filter(([startsAt]) => startsAt > now - HOUR);
  return {
    micros: recent.reduce((sum, [, micros]) => sum + micros, 0),
    blocks: recent.reduce((sum, [, , blocks]) => sum + blocks, 0),
  };
}

/** Unpausing accepts the last hour as this agent's pace, or its next payment would pause it again. */
export function forgiven(activity: Activity, now: number): Activity {
  return { slices: [], peaks: withPeak(aged(activity, now).peaks, now, lastHour(activity, now).micros) };
}

/** Why the agent should be paused, if it should. */
export function trippedBreaker(activity: Activity, limits: Policy["autoPause"], now: number): string | undefined {
  if (!limits) return undefined;
  const { micros, blocks } = lastHour(activity, now);
  if (blocks >= limits.blocksPerHour) return `${blocks} of its payments were blocked within an hour`;
  const busiest = activity.peaks[0]?.[1];
  if (busiest === undefined || micros <= usd(limits.minSpendUsd) || micros <= busiest * limits.spendFactor)
    return undefined;
  return `it spent ${formatUsd(micros)} within an hour, against ${formatUsd(busiest)} in its busiest hour of the week before`;
}
