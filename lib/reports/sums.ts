import { and, count, desc, eq, gte, lt, type SQL, sql, type SQLWrapper } from "drizzle-orm";
import type { Span } from "@/lib/core/time";
import { payments, tallies } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import type { Total } from "@/lib/ladder/limits";
import type { TallyName } from "@/lib/payments/limits/tallies";

export interface Share extends Total {
  key: string;
}

export interface Ranking {
  top: Share[];
  /** Of every key, not only the top ones. */
  total: Total;
}

export const SUMS = {
  micros: sql<number>`coalesce(sum(${tallies.micros}), 0)`,
  count: sql<number>`coalesce(sum(${tallies.count}), 0)`,
};

/** The same of payments' rows: what they count against the limits, and how many they are. */
export const COUNTED = { micros: sql<number>`coalesce(sum(${payments.countedMicros}), 0)`, count: count() };

export async function sumCounted(db: Sql, where: SQL | undefined): Promise<Total> {
  return (await db.select(COUNTED).from(payments).where(where).get()) ?? { micros: 0, count: 0 };
}

export function within(time: SQLWrapper, { startsAt, endsAt }: Span): SQL | undefined {
  return and(gte(time, startsAt), lt(time, endsAt));
}

export function talliedIn(name: TallyName, span: Span): SQL | undefined {
  return and(eq(tallies.name, name), within(tallies.bucket, span), sql`${tallies.count} != 0`);
}

export async function sumOf(db: Sql, name: TallyName, span: Span): Promise<Total> {
  return (await db.select(SUMS).from(tallies).where(talliedIn(name, span)).get()) ?? { micros: 0, count: 0 };
}

/** The keys with the most money in the span. It reads tallies, never payments. */
export async function rank(db: Sql, name: TallyName, span: Span, limit: number): Promise<Ranking> {
  const top = await db
    .select({ key: tallies.key, ...SUMS })
    .from(tallies)
    .where(talliedIn(name, span))
    .groupBy(tallies.key)
    .orderBy(desc(SUMS.micros), tallies.key)
    .limit(limit);
  return { top, total: await sumOf(db, name, span) };
}
