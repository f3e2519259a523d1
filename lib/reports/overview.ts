import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { DAY, type Span, spanOf } from "@/lib/core/time";
import { tallies } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import type { Tier } from "@/lib/ladder/codes";
import type { Total } from "@/lib/ladder/limits";
import type { Micros } from "@/lib/core/money/usd";
import { type PanelResult, readTallies } from "@/lib/payments/limits/tallies";
import { rank, type Ranking, sumOf, SUMS, talliedIn } from "./sums";

const SERIES_NAMED = 4;
const CANDIDATES_A_MONTH = 25;
const REASONS_SHOWN = 5;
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
  /** What the same checks would have cost without mocks. */
  liveCostMicros: Micros;
}

/** Whole UTC days, the last of them today. */
export function lastDays(count: number, now: number): Span {
  const { endsAt } = spanOf("day", now);
  return { startsAt: endsAt - count * DAY, endsAt };
}

export interface Figures {
  paid: Total;
  checks: Total;
  /** By code. */
  stopped: Ranking;
}

export async function readFigures(db: Sql, span: Span): Promise<Figures> {
  const [paid, checks, stopped] = await Promise.all([
    sumOf(db, "agent_day", span),
    sumOf(db, "cost_day", span),
    rank(db, "stopped_day", span, REASONS_SHOWN),
  ]);
  return { paid, checks, stopped };
}

/** The biggest payees of each month that the days touch, so that the chart's cost does not grow with the number of payees. */
async function leadingPayees(db: Sql, days: number[]): Promise<string[]> {
  const months = new Set(days.map((day) => spanOf("month", day).startsAt));
  const leaders = [...months].map((month) =>
    db
      .select({ key: tallies.key })
      .from(tallies)
      // Spelled out, so that SQLite knows the partial index applies.
      .where(and(sql`${tallies.name} = 'payee_month'`, eq(tallies.bucket, month)))
      .orderBy(desc(tallies.micros))
      .limit(CANDIDATES_A_MONTH),
  );
  return [...new Set((await Promise.all(leaders)).flat().map(({ key }) => key))];
}

export async function readDailySpend(db: Sql, by: "agent" | "payee", span: Span): Promise<DailySpend> {
  const days = Array.from({ length: (span.endsAt - span.startsAt) / DAY }, (_, index) => span.startsAt + index * DAY);
  const onTheDays = and(eq(tallies.name, `${by}_day`), inArray(tallies.bucket, days), sql`${tallies.count} != 0`);
  const candidates = by === "payee" ? inArray(tallies.key, await leadingPayees(db, days)) : undefined;
  const top = await db
    .select({ key: tallies.key })
    .from(tallies)
    .where(and(onTheDays, candidates))
    .groupBy(tallies.key)
    .orderBy(desc(SUMS.micros), tallies.key)
    .limit(SERIES_NAMED);
  const named = top.map(({ key }) => key);
  const [rows, totals] = await Promise.all([
    db
      .select({ day: tallies.bucket, key: tallies.key, micros: tallies.micros })
      .from(tallies)
      .where(and(onTheDays, inArray(tallies.key, named))),
    db
      .select({ day: tallies.bucket, micros: SUMS.micros })
      .from(tallies)
      .where(talliedIn("agent_day", span))
      .groupBy(tallies.bucket),
  ]);
  const paidOn = (day: number, among: typeof totals): Micros =>
    among.reduce((sum, row) => (row.day === day ? sum + row.micros : sum), 0);
  const series = named.map((key) => {
    const own = rows.filter((row) => row.key === key);
    return { key, values: days.map((day) => paidOn(day, own)) };
  });
  const rest = days.map((day) => paidOn(day, totals) - paidOn(day, rows));
  return { days, series: rest.some((micros) => micros !== 0) ? [...series, { key: null, values: rest }] : series };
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
