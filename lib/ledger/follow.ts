import { setImmediate as nextTurn } from "node:timers/promises";
import { eq, gt, type SQL, sql } from "drizzle-orm";
import type { Database } from "@/lib/db/database";
import { ledgerEvents, meta } from "@/lib/db/schema/ledger";
import { type Sql, type Tx, valueOf } from "@/lib/db/sql";
import type { StoredEvent } from "./chain";

export type FollowedEvent = Pick<StoredEvent, "seq" | "at" | "type" | "subject">;

export interface Follower {
  /** Its place in the ledger is kept in `meta` under this name. */
  name: string;
  eventsABatch: number;
  /** It stops at the first event later than this. */
  until?: number;
  /** Reads what it needs, and returns the job that commits together with its new place. */
  prepare(events: FollowedEvent[]): Promise<(tx: Tx) => Promise<unknown>>;
}

/** The last event that a follower has dealt with. */
export function placeOf(name: string): SQL<number> {
  return sql`coalesce((select cast(value as integer) from ${meta} where ${eq(meta.name, name)}), 0)`;
}

async function nextBatch(db: Sql, { name, eventsABatch, until = Infinity }: Follower): Promise<FollowedEvent[]> {
  const { seq, at, type, subject } = ledgerEvents;
  const events = await db
    .select({ seq, at, type, subject })
    .from(ledgerEvents)
    .where(gt(seq, placeOf(name)))
    .orderBy(seq)
    .limit(eventsABatch);
  const tooNew = events.findIndex((event) => event.at > until);
  return tooNew < 0 ? events : events.slice(0, tooNew);
}

/** Works through the ledger in small commits, until it has caught up or `mayGoOn` says no. Instances may run it at once. */
export async function follow(db: Database, follower: Follower, mayGoOn = (): boolean => true): Promise<void> {
  const { name, eventsABatch } = follower;
  do {
    const events = await nextBatch(db.read, follower);
    const [first, last] = [events[0], events.at(-1)];
    if (!first || !last) return;
    const job = await follower.prepare(events);
    await db.write(async (tx) => {
      if ((await valueOf(tx.sql, placeOf(name))) >= first.seq) return;
      await job(tx);
      const value = String(last.seq);
      await tx.sql.insert(meta).values({ name, value }).onConflictDoUpdate({ target: meta.name, set: { value } });
    });
    if (events.length < eventsABatch) return;
    await nextTurn();
  } while (mayGoOn());
}
