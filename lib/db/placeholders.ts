import { getTableColumns, getTableName, type Placeholder, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { type Batched, batchedPerCommit } from "./commit-store";
import { prepared } from "./prepared";
import { type RowOf, storedColumns, type StoredRow } from "./seal";
import { allDone, type Sql } from "./sql";

/** A placeholder for each column, named after it, so that a prepared insert takes a whole row. */
export function placeholdersFor<Table extends SQLiteTable>(table: Table): Record<keyof StoredRow<Table>, Placeholder> {
  const names = storedColumns(table).map(([name]) => name);
  return Object.fromEntries(names.map((name) => [name, sql.placeholder(name)])) as Record<
    keyof StoredRow<Table>,
    Placeholder
  >;
}

/** A prepared statement that writes a whole row, replacing the one with the same key. */
export function upsertInto<Table extends SQLiteTable>(
  table: Table,
  key: SQLiteColumn,
): (db: Sql, row: RowOf<Table>) => Promise<unknown> {
  const others = Object.entries(getTableColumns(table)).filter(([, column]) => column !== key);
  const set = Object.fromEntries(others.map(([name, column]) => [name, sql`excluded.${sql.identifier(column.name)}`]));
  const query = prepared((db) =>
    db.insert<SQLiteTable>(table).values(placeholdersFor(table)).onConflictDoUpdate({ target: key, set }).prepare(),
  );
  return (db, row) => query(db).run(row);
}

/** The same for a row that many jobs rewrite: only its last state in a commit is written. */
export function batchedUpsertInto<Table extends SQLiteTable>(table: Table, key: SQLiteColumn): Batched<RowOf<Table>> {
  const upsert = upsertInto(table, key);
  return batchedPerCommit(getTableName(table), (db, rows) => allDone(rows.map((row) => upsert(db, row))));
}
