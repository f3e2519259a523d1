/** Times are milliseconds since the epoch. Calendar periods are UTC. */
export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export interface Clock {
  now(): number;
}

export type Period = "hour" | "day" | "week" | "month" | "ever";

/** From `startsAt`, up to but not including `endsAt`. */
export interface Span {
  startsAt: number;
  endsAt: number;
}

const FIRST_MONDAY = 4 * DAY;

function fixedSpan(at: number, length: number, offset = 0): Span {
  const startsAt = Math.floor((at - offset) / length) * length + offset;
  return { startsAt, endsAt: startsAt + length };
}

export function spanOf(period: Period, at: number): Span {
  switch (period) {
    case "hour":
      return fixedSpan(at, HOUR);
    case "day":
      return fixedSpan(at, DAY);
    case "week":
      return fixedSpan(at, 7 * DAY, FIRST_MONDAY);
    case "month": {
      const date = new Date(at);
      const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
      return { startsAt: Date.UTC(year, month), endsAt: Date.UTC(year, month + 1) };
    }
    case "ever":
      return { startsAt: 0, endsAt: Number.MAX_SAFE_INTEGER };
  }
}

export function isoTime(at: number): string {
  return new Date(at).toISOString();
}

export function isoTimeOrNull(at: number | null): string | null {
  return at === null ? null : isoTime(at);
}
