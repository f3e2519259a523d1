import { DAY } from "@/lib/core/time";
import type { Severity } from "./lesson";

export interface TrackRecord {
  fired: number;
  lastFiredAt: number | null;
  /** When its pattern last ran out of time. */
  stalledAt: number | null;
}

export type Advice = "promote" | "retire";

const PROMOTE_AFTER_FIRINGS = 10;
const RECENT_MS = 30 * DAY;
const RETIRE_AFTER_MS = 90 * DAY;

export const ADVICE: Record<Advice, string> = {
  promote: "It keeps firing. If it is being ignored, make it a block.",
  retire: "It has not fired for 90 days. Retire it if the mistake is gone.",
};

/** `changedAt` is null for a built-in, which is never suggested for retirement. */
export function adviceFor(
  severity: Severity,
  record: TrackRecord,
  changedAt: number | null,
  now: number,
): Advice | null {
  const lastFiredAt = record.lastFiredAt ?? 0;
  if (severity !== "block" && record.fired >= PROMOTE_AFTER_FIRINGS && now - lastFiredAt < RECENT_MS) return "promote";
  return changedAt !== null && now - (record.lastFiredAt ?? changedAt) >= RETIRE_AFTER_MS ? "retire" : null;
}
