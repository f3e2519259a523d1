import { eq, gt } from "drizzle-orm";
import { backoff } from "@/lib/core/retry";
import { HOUR, MINUTE, SECOND } from "@/lib/core/time";
import { leasesOn } from "@/lib/db/lease";
import { alertChannels } from "@/lib/db/schema/alerts";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { StoredEvent } from "@/lib/ledger/chain";
import { readHead } from "@/lib/ledger/ledger";
import type { Store } from "@/lib/ledger/store";
import type { ProgramEvent, Sender } from "./alert";
import { noteOutcome } from "./channels";
import { attempt } from "./delivery";

const BATCH = 32;
const FEED = { id: "events", type: "events" } as const;
const isFeed = eq(alertChannels.id, FEED.id);
const leases = leasesOn(alertChannels, "dueAt", MINUTE);

/** A new webhook hears of what happens from now on, not of the whole past. */
export function openEventFeed({ db, ledger }: Store): Promise<unknown> {
  return db.write(async (tx) => {
    const { seq } = await ledger.head(tx);
    return tx.sql
      .insert(alertChannels)
      .values({ ...FEED, cursor: seq, dueAt: tx.now })
      .onConflictDoNothing();
  });
}

/** The hash is in the id because a restored database uses its last sequence numbers again. */
function eventOf({ seq, hash, type, at, actor, data }: StoredEvent): ProgramEvent {
  const { history, ...facts } = JSON.parse(data) as Record<string, unknown>;
  return { id: `evt_${seq}_${hash.slice(0, 12)}`, type, at, data: { ...facts, actor, seq } };
}

/** Follows the ledger, so a payment does no work for it, and a receiver that was down misses nothing. */
export async function feedEvents(sender: Sender): Promise<void> {
  const { db, clock, ports } = sender;
  const sink = ports.eventSink;
  const seen = sink && (await db.read.select().from(alertChannels).where(isFeed).get());
  if (!seen || Number(seen.dueAt) > clock.now() || seen.cursor === (await readHead(db.read)).seq) return;
  const [feed] = await db.write((tx) => leases.claim(tx, 1));
  if (!feed) return;
  const events = await db.read
    .select()
    .from(ledgerEvents)
    .where(gt(ledgerEvents.seq, Number(feed.cursor)))
    .orderBy(ledgerEvents.seq)
    // A receiver that is failing is tried with one.
    .limit(feed.lastError ? 1 : BATCH);
  const failures = await Promise.all(events.map((event) => attempt(sender, FEED.id, () => sink.send(eventOf(event)))));
  const failedAt = failures.findIndex(Boolean);
  const taken = failedAt < 0 ? events : events.slice(0, failedAt);
  await db.write(async (tx) => {
    const waitMs = failedAt < 0 ? 0 : backoff({ waitedMs: tx.now - (events[failedAt]?.at ?? 0) }, SECOND, HOUR);
    await tx.sql
      .update(alertChannels)
      .set({ cursor: taken.at(-1)?.seq ?? feed.cursor, dueAt: tx.now + waitMs })
      .where(isFeed);
    await noteOutcome(tx, FEED, failures[failedAt]);
  });
  if (failedAt < 0 && events.length > 0 && !sender.closing.aborted) await feedEvents(sender);
}
