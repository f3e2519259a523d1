import { inArray, sql } from "drizzle-orm";
import { DAY, type Span, spanOf } from "@/lib/common/time";
import { tallies } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import type { Tier } from "@/lib/ladder/codes";
import type { Micros } from "@/lib/money/usd";
import { type PanelResult, readTallies } from "@/lib/payments/books/tallies";
import { rank, SUMS, talliedIn } from "./sums";

const SERIES_NAMED = 4;
const TIERS = [0, 1, 2, 3] as const;

export interface DailySpend {
  days: number[];
  /** The biggest first. One without a key holds all the rest. */
  series: { key: string | null; values: Micros[] }[];
}

export interface Rung {
  tier: Tier;
  decided: number;
  costMicros: Micros;
  /** What the same checks would have cost without stand-ins. */
  liveCostMicros: Micros;
}

/** Whole UTC days, the last of them today. */
export function lastDays(count: number, now: number): Span {
  const { endsAt } = spanOf("day", now);
  return { startsAt: endsAt - count * DAY, endsAt };
}

export async function readDailySpend(db: Sql, by: "agent" | "payee", span: Span): Promise<DailySpend> {
  const name = `${by}_day` as const;
  const named = (await rank(db, name, span, SERIES_NAMED)).top.map(({ key }) => key);
  const series = sql<string | null>`case when ${inArray(tallies.key, named)} then ${tallies.key} end`.as("series");
  const rows = await db
    .select({ day: tallies.bucket, key: series, micros: SUMS.micros })
    .from(tallies)
    .where(talliedIn(name, span))
    .groupBy(tallies.bucket, sql`series`);
  const days = Array.from({ length: (span.endsAt - span.startsAt) / DAY }, (_, index) => span.startsAt + index * DAY);
  const keys = rows.some(({ key }) => key === null) ? [...named, null] : named;
  const paid = (key: string | null, day: number): Micros =>
    rows.find((row) => row.key === key && row.day === day)?.micros ?? 0;
  return { days, series: keys.map((key) => ({ key, values: days.map((day) => paid(key, day)) })) };
}

/** Of all time. */
export async function readLadder(db: Sql): Promise<Rung[]> {
  const [decided, cost, liveCost] = await Promise.all([
    readTallies(db, "decided"),
    readTallies(db, "rung_cost"),
    readTallies(db, "rung_live_cost"),
  ]);
  return TIERS.map((tier) => {
    const isRung = ({ key }: { key: string }): boolean => key === String(tier);
    return {
      tier,
      decided: decided.find(isRung)?.count ?? 0,
      costMicros: cost.find(isRung)?.micros ?? 0,
      liveCostMicros: liveCost.find(isRung)?.micros ?? 0,
    };
  });
}

export async function readPanelRecord(db: Sql): Promise<Record<PanelResult, number>> {
  const counts = (await readTallies(db, "panel")).map(({ key, count }) => [key, count]);
  return {
    passed: 0,
    passed_then_reported: 0,
    referred_then_declined: 0,
    referred_then_approved: 0,
    ...Object.fromEntries(counts),
  };
}
