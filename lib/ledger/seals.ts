import { desc, eq, inArray, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { TripwireError } from "@/lib/core/errors";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { type SealedTable, storedColumns } from "@/lib/db/seal";
import { prepared } from "@/lib/db/prepared";
import { allDone, type Sql } from "@/lib/db/sql";
import { digestRow, GENESIS, hashEvent, subjectOf } from "./chain";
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
    .limit(1)
    .prepare(),
);

const rowReaders = new WeakMap<SealedTable, ReturnType<typeof rowReaderFor>>();

function rowReaderFor(sealed: SealedTable) {
  const byKey = eq(keyColumnOf(sealed), sql.placeholder("key"));
  return prepared((db) =>
    db
      .select(Object.fromEntries(storedColumns(sealed.table)))
      .from(sealed.table)
      .where(byKey)
      .prepare(),
  );
}

function selectRowOf(sealed: SealedTable): ReturnType<typeof rowReaderFor> {
  const reader = rowReaders.get(sealed) ?? rowReaderFor(sealed);
  rowReaders.set(sealed, reader);
  return reader;
}

/**
 * Whether one row, or its absence, is what the latest event about it says, and that event is genuine. Ask before
 * changing a row that was read from the database: sealing it again would make an edit by hand look like ours.
 */
export async function isAsSealed(store: Store, db: Sql, sealed: SealedTable, key: string | number): Promise<boolean> {
  const [baseline, latest, [row]] = await allDone([
    baselineOf(store, db),
    selectLatest(db).get({ row: subjectOf(sealed, key), table: subjectOf(sealed, "*") }),
    selectRowOf(sealed)(db).all({ key }),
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
