import { TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import { cachedPerCommit } from "@/lib/db/commit-store";
import { batchedUpsertInto, prepared } from "@/lib/db/prepared";
import { rateLimits } from "@/lib/db/schema/identity";
import type { Sql, Tx } from "@/lib/db/sql";
import { and, eq, like, lte, sql } from "drizzle-orm";

export interface RateLimit {
  key: string;
  /** Zero means no limit. */
  limit: number;
  /** A window opens with its first attempt. */
  windowMs: number;
  /** What is being counted, for the refusal: "payments from this agent". */
  what?: string;
}

const selectWindow = prepared((db) =>
  db
    .select()
    .from(rateLimits)
    .where(eq(rateLimits.key, sql.placeholder("key"))),
);
const windows = cachedPerCommit<typeof rateLimits.$inferSelect | undefined>("rate windows");
const windowChanges = batchedUpsertInto(rateLimits, rateLimits.key);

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
  const { key, limit, windowMs } = rule;
  const known = await windows.read(tx, key, () => selectWindow(tx.sql).get({ key }));
  const { endsAt, count } = known && known.endsAt > tx.now ? known : { endsAt: tx.now + windowMs, count: 0 };
  if (count >= limit) throw refusal(rule, endsAt - tx.now);
  const window = { key, endsAt, count: count + 1 };
  windows.set(tx, key, window);
  windowChanges.add(tx, key, window);
}

/** When the rule's window ends, if it has no attempt left. */
async function exhaustedUntil(
  from: Sql | Tx,
  now: number,
  { key, limit, windowMs }: RateLimit,
  uncounted = 0,
): Promise<number | undefined> {
  const window = await ("store" in from
    ? windows.read(from, key, () => selectWindow(from.sql).get({ key }))
    : selectWindow(from).get({ key }));
  const { endsAt, count } = window && window.endsAt > now ? window : { endsAt: now + windowMs, count: 0 };
  return count + uncounted >= limit ? endsAt : undefined;
}

export async function hasAttemptLeft(tx: Tx, rule: RateLimit): Promise<boolean> {
  return (await exhaustedUntil(tx, tx.now, rule)) === undefined;
}

/** Throws as `spendAttempt` would, and counts nothing. `uncounted` attempts are under way and not yet in the database. */
export async function requireAttemptLeft(from: Sql | Tx, now: number, rule: RateLimit, uncounted = 0): Promise<void> {
  const endsAt = await exhaustedUntil(from, now, rule, uncounted);
  if (endsAt !== undefined) throw refusal(rule, endsAt - now);
}

/** For keys that strangers choose, which would otherwise pile up. */
export async function forgetLapsedWindows(tx: Tx, keyPrefix: string): Promise<void> {
  await tx.sql.delete(rateLimits).where(and(like(rateLimits.key, `${keyPrefix}%`), lte(rateLimits.endsAt, tx.now)));
}
