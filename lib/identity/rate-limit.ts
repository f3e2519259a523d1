import { TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import { cachedPerCommit } from "@/lib/db/commit-store";
import { batchedUpsertInto, matching, prepared } from "@/lib/db/prepared";
import { rateLimits } from "@/lib/db/schema/identity";
import type { Awaitable, Sql, Tx } from "@/lib/db/sql";
import { and, like, lte } from "drizzle-orm";

export interface RateLimit {
  key: string;
  /** Zero means no limit. */
  limit: number;
  /** A window opens with its first attempt. */
  windowMs: number;
  /** What is being counted, for the refusal: "payments from this agent". */
  what?: string;
}

type Window = typeof rateLimits.$inferSelect;

const selectWindow = prepared((db) => db.select().from(rateLimits).where(matching(rateLimits, "key")));
const windows = cachedPerCommit<Window | undefined>("rate windows");
const windowChanges = batchedUpsertInto(rateLimits, rateLimits.key);

function refusal({ limit, windowMs, what = "requests" }: RateLimit, waitMs: number): TripwireError {
  const retryAfterSeconds = Math.ceil(waitMs / SECOND);
  const problem = `Too many ${what}: the limit is ${limit} in ${windowMs / SECOND} seconds.`;
  return new TripwireError("rate_limited", `${problem} Try again in ${retryAfterSeconds} seconds.`, {
    retryAfterSeconds,
  });
}

function readWindow(from: Sql | Tx, key: string): Awaitable<Window | undefined> {
  if ("store" in from) return windows.read(from, key, () => selectWindow(from.sql).get({ key }));
  return selectWindow(from).get({ key });
}

/** The stored window while it lasts, and then a new one. */
function openAt(now: number, { key, windowMs }: RateLimit, stored: Window | undefined): Window {
  return stored && stored.endsAt > now ? stored : { key, endsAt: now + windowMs, count: 0 };
}

/** Counts one attempt, or throws `rate_limited`. The count is in the database, so every instance shares it. */
export async function spendAttempt(tx: Tx, rule: RateLimit): Promise<void> {
  if (rule.limit === 0) return;
  const { key } = rule;
  const { endsAt, count } = openAt(tx.now, rule, await readWindow(tx, key));
  if (count >= rule.limit) throw refusal(rule, endsAt - tx.now);
  const window = { key, endsAt, count: count + 1 };
  windows.set(tx, key, window);
  windowChanges.add(tx, key, window);
}

export async function hasAttemptLeft(tx: Tx, rule: RateLimit): Promise<boolean> {
  return openAt(tx.now, rule, await readWindow(tx, rule.key)).count < rule.limit;
}

/** Throws as `spendAttempt` would, and counts nothing. `uncounted` attempts are under way and not yet in the database. */
export async function requireAttemptLeft(from: Sql | Tx, now: number, rule: RateLimit, uncounted = 0): Promise<void> {
  const { endsAt, count } = openAt(now, rule, await readWindow(from, rule.key));
  if (count + uncounted >= rule.limit) throw refusal(rule, endsAt - now);
}

/** For keys that strangers choose, which would otherwise pile up. */
export async function forgetLapsedWindows(tx: Tx, keyPrefix: string): Promise<void> {
  await tx.sql.delete(rateLimits).where(and(like(rateLimits.key, `${keyPrefix}%`), lte(rateLimits.endsAt, tx.now)));
}
