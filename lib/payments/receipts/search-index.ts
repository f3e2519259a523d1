import type { Database } from "@/lib/db/database";
import { ledgerEvents, SEARCH_PLACE } from "@/lib/db/schema/ledger";
import { payments } from "@/lib/db/schema/payments";
import { prepared } from "@/lib/db/prepared";
import type { Sql, Tx } from "@/lib/db/sql";
import { follow, type FollowedEvent, placeOf } from "@/lib/ledger/follow";
import { PAYMENT_SUBJECT, paymentIdsIn } from "@/lib/payments/state/subjects";
import { inArray, sql } from "drizzle-orm";
import { readSearched } from "./search-text";

/*
 * `search_index` is an FTS5 table that knows which payments hold each run of three characters. It keeps neither the
 * text nor positions, so it only names candidates, and the payments themselves decide.
 */

const EVENTS_A_BATCH = 200;
/** While a long history is being indexed, only this many of the latest events are read for changes to indexed payments. */
const CHANGES_READ = 2000;
const TRIGRAMS_A_WORD = 6;
const MOST_TRIGRAMS = 24;

/** A word of Chinese or Japanese is often shorter than three characters, so each one outside ASCII is also indexed alone. */
function loneCharactersOf(text: string): string[] {
  return [...new Set(text.match(/\P{ASCII}/gu))].map((character) => character.repeat(3));
}

/** A few, spread over the word, narrow it down as well as all of them would. */
function trigramsOf(word: string): string[] {
  const characters = [...word];
  const last = characters.length - 3;
  if (last < 0) return loneCharactersOf(word);
  const starts = Array.from({ length: TRIGRAMS_A_WORD }, (_, n) => Math.round((n * last) / (TRIGRAMS_A_WORD - 1)));
  return starts.map((start) => characters.slice(start, start + 3).join(""));
}

async function prepare(db: Sql, events: FollowedEvent[]): Promise<(tx: Tx) => Promise<void>> {
  const changed = await readSearched(db, inArray(payments.id, paymentIdsIn(events)));
  // FTS5 starts a new segment whenever a row's number is not above the one before.
  const entries = changed.reverse().map(({ seq, text }) => [seq, text + loneCharactersOf(text).join("")]);
  const wasReset = events.some(({ type, subject }) => type === "demo.reset" && subject === `${PAYMENT_SUBJECT}*`);
  return async (tx) => {
    if (wasReset) await tx.sql.run(sql`insert into search_index (search_index) values ('delete-all')`);
    await tx.sql.run(sql`insert or replace into search_index (rowid, text)
      select value ->> 0, value ->> 1 from json_each(${JSON.stringify(entries)})`);
  };
}

/** Brings the index up to the ledger's head, in commits of its own. */
export function indexPayments(db: Database, mayGoOn?: () => boolean): Promise<void> {
  const follower = { name: SEARCH_PLACE, eventsABatch: EVENTS_A_BATCH };
  return follow(db, { ...follower, prepare: (events) => prepare(db.read, events) }, mayGoOn);
}

const [match, before, limit] = ["match", "before", "limit"].map((name) => sql.placeholder(name));
const indexedTo = placeOf(SEARCH_PLACE);

const ARRIVED_SINCE = sql`select seq from ${payments}
  where seq > ${indexedTo} and seq < ${before} order by seq desc limit ${limit}`;
const CHANGED_SINCE = sql`select changed.seq from (
    select subject from ${ledgerEvents} where seq > ${indexedTo} order by seq desc limit ${CHANGES_READ}
  ) cross join ${payments} as changed
  where changed.id = substr(subject, ${PAYMENT_SUBJECT.length + 1}) and +changed.seq < ${before}`;
const INDEXED = sql`select rowid from search_index
  where search_index match ${match} and rowid < cast(${before} as integer) order by rowid desc limit ${limit}`;

const selectCandidates = prepared((db) =>
  db
    .select({ seq: sql<number>`seq` })
    .from(sql`(select * from (${ARRIVED_SINCE}) union ${CHANGED_SINCE} union select * from (${INDEXED}))`)
    .orderBy(sql`seq desc`)
    .limit(sql.placeholder("limit")),
);

const selectAll = prepared((db) =>
  db
    .select({ seq: payments.seq })
    .from(payments)
    .where(sql`${payments.seq} < ${before}`)
    .orderBy(sql`seq desc`)
    .limit(sql.placeholder("limit")),
);

/** The latest payments before `before` that may hold all these words, with those that the index has yet to reach. */
export async function candidatesFor(db: Sql, words: string[], before: number, limit: number): Promise<number[]> {
  const trigrams = [...new Set(words.flatMap(trigramsOf))].filter((trigram) => !trigram.includes("\0"));
  const match = trigrams
    .slice(0, MOST_TRIGRAMS)
    .map((trigram) => `"${trigram.replaceAll('"', '""')}"`)
    .join(" ");
  const rows = await (match ? selectCandidates : selectAll)(db).all({ match, before, limit });
  return rows.map(({ seq }) => seq);
}
