import {
  and,
  count,
  desc,
  eq,
  getTableColumns,
  getTableName,
  gt,
  gte,
  inArray,
  isNotNull,
  lt,
  max,
  min,
  type SQL,
  sql,
} from "drizzle-orm";
import { alias, type SQLiteColumn } from "drizzle-orm/sqlite-core";
import { bySeq, walk } from "@/lib/db/paging";
import { prepared } from "@/lib/db/prepared";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { SealedTable } from "@/lib/db/seal";
import { type Sql } from "@/lib/db/sql";
import { digestRow, GENESIS, hashEvent, type Head, type StoredEvent, subjectOf } from "./chain";
import type { Store } from "./store";

const PAGE = 500;
/** Fewer, since a sealed row can be large and a libSQL server caps its replies. */
const ROWS_A_PAGE = 50;
export const REBASELINED = "ledger.rebaselined";

export interface Fault {
  problem: string;
  /** The event at which the record stops holding, where there is one. */
  seq?: number;
  /** The row that disagrees with the ledger, and what it holds now if it is still there. */
  row?: { table: SealedTable; key: string; stored?: Record<string, unknown> };
}

type Verifier = Pick<Store, "ledger" | "anchor">;

const previous = alias(ledgerEvents, "previous");

/** Events with the hash that each was chained to, read in one statement. */
function linkedEvents(db: Sql, where: SQL | undefined): Promise<{ event: StoredEvent; previousHash: string | null }[]> {
  return db
    .select({ event: ledgerEvents, previousHash: previous.hash })
    .from(ledgerEvents)
    .leftJoin(previous, eq(previous.seq, sql`${ledgerEvents.seq} - 1`))
    .where(where)
    .orderBy(ledgerEvents.seq);
}

const selectRebaselines = prepared((db) =>
  db.select().from(ledgerEvents).where(eq(ledgerEvents.topic, REBASELINED)).orderBy(desc(ledgerEvents.seq)),
);

/** The event that verification starts after: the owner's latest genuine rebaseline, or none. */
export async function baselineOf({ ledger }: Verifier, db: Sql): Promise<Head> {
  const marks = await selectRebaselines(db).all();
  // A rebaseline is chained to nothing, since what came before it is in doubt.
  return marks.find((event) => hashEvent(ledger.key, GENESIS.hash, event) === event.hash) ?? GENESIS;
}

function linkFault({ ledger }: Verifier, previousHash: string, event: StoredEvent): Fault | undefined {
  if (hashEvent(ledger.key, previousHash, event) === event.hash) return undefined;
  return { seq: event.seq, problem: `Event ${event.seq} was changed, or was not written with this server's secret.` };
}

/** Walks the chain from the baseline. Returns the first break. */
export async function chainFault(
  verifier: Verifier,
  db: Sql,
  onProgress?: (seq: number) => void,
): Promise<Fault | undefined> {
  let head = await baselineOf(verifier, db);
  const pages = walk(db.select().from(ledgerEvents), { ...bySeq(ledgerEvents), after: head.seq, limit: PAGE });
  for await (const page of pages) {
    for (const event of page) {
      if (event.seq !== head.seq + 1) return { seq: head.seq + 1, problem: `Event ${head.seq + 1} is missing.` };
      const fault = linkFault(verifier, head.hash, event);
      if (fault) return fault;
      head = event;
    }
    onProgress?.(head.seq);
  }
  return verifier.anchor?.fault(db);
}

export function keyColumnOf({ table, key }: SealedTable): SQLiteColumn {
  const column = getTableColumns(table)[key];
  if (!column) throw new Error(`${getTableName(table)} has no column ${key}`);
  return column;
}

function lastEventAbout(subject: SQL | string): SQL<number> {
  return sql`coalesce((select max(seq) from ledger_events as latest where latest.subject = ${subject}), 0)`;
}

/** Seals up to here say nothing: the table was emptied since, or they precede the baseline and nobody checks their hashes. */
function sealsVoidUntil(table: SealedTable, baseline: Head): SQL<number> {
  return sql`max(${baseline.seq}, ${lastEventAbout(subjectOf(table, "*"))})`;
}

interface SealedRow {
  stored: Record<string, unknown>;
  seq: number | null;
  digest: string | null;
}

/** Each row beside its latest event. One statement reads both, so writers at work cause no false alarm. */
function rowsWithSeals(db: Sql, sealed: SealedTable, baseline: Head, where?: SQL): AsyncGenerator<SealedRow[]> {
  const key = keyColumnOf(sealed);
  const latest = lastEventAbout(sql`${subjectOf(sealed, "")} || ${key}`);
  const rows = db
    .select({ stored: getTableColumns(sealed.table), seq: ledgerEvents.seq, digest: ledgerEvents.digest })
    .from(sealed.table)
    .leftJoin(ledgerEvents, and(eq(ledgerEvents.seq, latest), gt(ledgerEvents.seq, sealsVoidUntil(sealed, baseline))));
  return walk<SealedRow, unknown>(rows, {
    by: key,
    cursorOf: ({ stored }) => stored[sealed.key],
    where,
    limit: ROWS_A_PAGE,
  });
}

function rowFault(table: SealedTable, { stored, seq, digest }: SealedRow): Fault[] {
  if (digest === digestRow(table, stored)) return [];
  const key = String(stored[table.key]);
  const what = digest === null ? "is not in the ledger" : `is not as event ${seq} left it`;
  return [{ seq: seq ?? undefined, problem: `The row ${subjectOf(table, key)} ${what}.`, row: { table, key, stored } }];
}

/** From the table to the ledger: every row is as its latest event left it. */
async function* changedRows(db: Sql, table: SealedTable, baseline: Head, where?: SQL): AsyncGenerator<Fault> {
  for await (const page of rowsWithSeals(db, table, baseline, where))
    yield* page.flatMap((row) => rowFault(table, row));
}

/** Of some events, those that are the last word on a row which should exist and does not. */
async function missingRows(db: Sql, table: SealedTable, baseline: Head, events: SQL | undefined): Promise<Fault[]> {
  const prefix = subjectOf(table, "");
  const key = sql<string>`substr(ledger_events.subject, ${prefix.length + 1})`;
  const lost = await db
    .select({ seq: ledgerEvents.seq, key })
    .from(ledgerEvents)
    .where(
      and(
        events,
        isNotNull(ledgerEvents.digest),
        sql`substr(ledger_events.subject, 1, ${prefix.length}) = ${prefix}`,
        sql`not exists (select 1 from ${table.table} where ${keyColumnOf(table)} = ${key})`,
        eq(ledgerEvents.seq, lastEventAbout(sql`ledger_events.subject`)),
        gt(ledgerEvents.seq, sealsVoidUntil(table, baseline)),
      ),
    );
  return lost.map(({ seq, key }) => ({ seq, problem: `The row ${prefix}${key} was deleted.`, row: { table, key } }));
}

/** Compares one table with the ledger in both directions, in bounded memory. */
export async function* tableFaults(db: Sql, table: SealedTable, baseline: Head): AsyncGenerator<Fault> {
  yield* changedRows(db, table, baseline);
  const pages = walk(db.select({ subject: ledgerEvents.subject }).from(ledgerEvents), {
    by: ledgerEvents.subject,
    cursorOf: ({ subject }) => subject,
    where: lt(ledgerEvents.subject, `${getTableName(table.table)};`),
    after: subjectOf(table, ""),
    limit: PAGE,
  });
  for await (const page of pages) {
    const range = sql`${ledgerEvents.subject} between ${page[0]?.subject} and ${page.at(-1)?.subject}`;
    yield* await missingRows(db, table, baseline, range);
  }
}

/** A table that holds part of a topic, and the condition that picks that topic's rows. */
export interface TopicTable {
  table: SealedTable;
  where: SQL;
}

async function gapSince(db: Sql, seq: number): Promise<Fault | undefined> {
  const extent = { events: count(), first: min(ledgerEvents.seq), last: max(ledgerEvents.seq) };
  const [{ events = 0, first = 0, last = 0 } = {}] = await db
    .select(extent)
    .from(ledgerEvents)
    .where(gte(ledgerEvents.seq, seq));
  return events === (last ?? 0) - (first ?? 0) + 1 ? undefined : { seq, problem: `Events after ${seq} are missing.` };
}

/**
 * Checks one topic without rereading the ledger: its events, its rows in both directions, that no event since it
 * began has gone, and the anchored head.
 */
export async function verifyTopic(
  verifier: Verifier,
  db: Sql,
  topic: string,
  tables: TopicTable[],
): Promise<Fault | undefined> {
  const baseline = await baselineOf(verifier, db);
  const ofTopic = eq(ledgerEvents.topic, topic);
  const sealsOfRows = tables.map(({ table, where }) =>
    inArray(
      ledgerEvents.subject,
      db
        .select({ subject: sql`${subjectOf(table, "")} || ${keyColumnOf(table)}` })
        .from(table.table)
        .where(where),
    ),
  );
  const related = await Promise.all([ofTopic, ...sealsOfRows].map((where) => linkedEvents(db, where)));
  const events = related.flat().filter(({ event }) => event.seq > baseline.seq);
  // A forged "the table was emptied" would excuse a deleted row.
  const emptied = inArray(
    ledgerEvents.subject,
    tables.map(({ table }) => subjectOf(table, "*")),
  );
  const emptyings = await linkedEvents(db, and(emptied, gt(ledgerEvents.seq, baseline.seq)));
  for (const { event, previousHash } of [...events, ...emptyings]) {
    const fault = linkFault(verifier, previousHash ?? GENESIS.hash, event);
    if (fault) return fault;
  }
  for (const { table, where } of tables) {
    for await (const changed of changedRows(db, table, baseline, where)) return changed;
    const [fault] = await missingRows(db, table, baseline, ofTopic);
    if (fault) return fault;
  }
  // From the topic's own first event: a row that it shares, such as a supplier's, may be as old as the ledger.
  const first = events.find(({ event }) => event.topic === topic)?.event.seq;
  return (first === undefined ? undefined : await gapSince(db, first)) ?? verifier.anchor?.fault(db);
}
