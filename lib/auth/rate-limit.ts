import { and, eq, like, lte, sql } from "drizzle-orm";
import { TripwireError } from "@/lib/common/errors";
import { SECOND } from "@/lib/common/time";
import { rateLimits } from "@/lib/db/schema/auth";
import { prepared, type Sql, type Tx } from "@/lib/db/sql";

export interface RateLimit {
  key: string;
  /** Zero means no limit. */
  limit: number;
  /** A window opens with its first attempt. */
  windowMs: number;
  /** What is being counted, for the refusal: "payments from this agent". */
  what?: string;
}

const countAttempt = prepared((db) => {
  const lapsed = sql`${rateLimits.endsAt} <= ${sql.placeholder("now")}`;
  return db
    .insert(rateLimits)
    .values({ key: sql.placeholder("key"), endsAt: sql.placeholder("endsAt"), count: 1 })
    .onConflictDoUpdate({
      target: rateLimits.key,
      set: {
        count: sql`iif(${lapsed}, 1, ${rateLimits.count} + 1)`,
        endsAt: sql`iif(${lapsed}, excluded.ends_at, ${rateLimits.endsAt})`,
      },
    })
    .returning({ count: rateLimits.count, endsAt: rateLimits.endsAt })
    .prepare();
});

function refusal({ limit, windowMs, what = "requests" }: RateLimit, waitMs: number): TripwireError {
  const retryAfterSeconds = Math.ceil(waitMs / SECOND);
  const problem = `Too many ${what}: the limit is ${limit} in ${windowMs / SECOND} seconds.`;
  return new TripwireError("rate_limited", `${problem} Try again in ${retryAfterSeconds} seconds.`, {
    retryAfterSeconds,
  });
}

/** Counts one attempt, or throws `rate_limited`. The count is in the database, so every instance shares it. */
export async function spendAttempt(tx: Tx, rule: RateLimit): Promise<void> {
  if (rule.limit === 0) return;
  const window = await countAttempt(tx.sql).get({ key: rule.key, now: tx.now, endsAt: tx.now + rule.windowMs });
  if (window.count > rule.limit) throw refusal(rule, window.endsAt - tx.now);
}

/** Throws as `spendAttempt` would, and counts nothing. */
export async function requireAttemptLeft(db: Sql, now: number, rule: RateLimit): Promise<void> {
  const window = await db.select().from(rateLimits).where(eq(rateLimits.key, rule.key)).get();
  if (window && window.endsAt > now && window.count >= rule.limit) throw refusal(rule, window.endsAt - now);
}

/** For keys that strangers choose, which would otherwise pile up. */
export async function forgetLapsedWindows(tx: Tx, keyPrefix: string): Promise<void> {
  await tx.sql.delete(rateLimits).where(and(like(rateLimits.key, `${keyPrefix}%`), lte(rateLimits.endsAt, tx.now)));
}
