import { desc, eq, inArray, sql } from "drizzle-orm";
import { alias, type SQLiteTable } from "drizzle-orm/sqlite-core";
import { TripwireError } from "@/lib/core/errors";
import { perObject } from "@/lib/core/memoize";
import { matching, prepared } from "@/lib/db/prepared";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { type SealedTable, storedColumns, type StoredRow } from "@/lib/db/seal";
import { allDone, type Sql, type Tx } from "@/lib/db/sql";
import { digestRow, GENESIS, hashEvent, subjectOf } from "./chain";
import type { EventDraft } from "./ledger";
import type { Store } from "./store";
import { baselineOf, keyColumnOf } from "./verify";

const previous = alias(ledgerEvents, "previous");

const selectLatest = prepared((db) =>
  db
    .select({ seal: ledgerEvents, previousHash: previous.hash })
    .from(ledgerEvents)
    .leftJoin(previous, eq(previous.seq, sql`${ledgerEvents.seq} - 1`))
    .where(inArray(ledgerEvents.subject, [sql.placeholder("row"), sql.placeholder("table")]))
    .orderBy(desc(ledgerEvents.seq))
    .limit(1),
);

const selectRowOf = perObject((sealed: SealedTable) =>
  prepared((db) => db.select(storedColumns(sealed.table)).from(sealed.table).where(matching(sealed.table, sealed.key))),
);

/**
 * Whether one row, or its absence, is what the latest event about it says, and that event is genuine. Ask before
 * changing a row that was read from the database: sealing it again would make an edit by hand look like ours.
 */
export async function isAsSealed(store: Store, db: Sql, sealed: SealedTable, key: string | number): Promise<boolean> {
  const [baseline, latest, [row]] = await allDone([
    baselineOf(store, db),
    selectLatest(db).get({ row: subjectOf(sealed, key), table: subjectOf(sealed, "*") }),
    selectRowOf(sealed)(db).all({ [sealed.key]: key }),
  ]);
  if (!latest || latest.seal.seq <= baseline.seq) return row === undefined;
  const { seal, previousHash } = latest;
  const isGenuine = hashEvent(store.ledger.key, previousHash ?? GENESIS.hash, seal) === seal.hash;
  return isGenuine && seal.digest === (row ? digestRow(sealed, row) : null);
}

export async function requireAsSealed(store: Store, db: Sql, sealed: SealedTable, key: string): Promise<void> {
  if (await isAsSealed(store, db, sealed, key)) return;
  throw new TripwireError(
    "wrong_state",
    `${key} was changed outside Tripwire, so nothing is done with it. Run \`tripwire ledger verify\`.`,
  );
}

/**
 * Ask before changing a row, and record the change with what this returns. A row that was edited behind the ledger's
 * back is not sealed again, so the edit still shows. Its event then has no subject, and names the row in its data.
 */
export async function recorderFor<Table extends SQLiteTable>(
  store: Store,
  tx: Tx,
  sealed: SealedTable<Table>,
  key: string | number,
): Promise<(row: StoredRow<Table>, event: EventDraft) => Promise<number>> {
  if (await isAsSealed(store, tx.sql, sealed, key)) return (row, event) => store.ledger.seal(tx, sealed, row, event);
  const editedRow = subjectOf(sealed, key);
  return (_row, event) => store.ledger.note(tx, { ...event, data: { ...event.data, editedRow } });
}

/** Adds a row or replaces it, and records that. */
export async function saveSealed<Table extends SQLiteTable>(
  store: Store,
  tx: Tx,
  sealed: SealedTable<Table>,
  row: StoredRow<Table>,
  event: EventDraft,
): Promise<void> {
  const record = await recorderFor(store, tx, sealed, Reflect.get(row, sealed.key));
  const insert = tx.sql.insert<SQLiteTable>(sealed.table).values(row);
  await insert.onConflictDoUpdate({ target: keyColumnOf(sealed), set: row });
  await record(row, event);
}
