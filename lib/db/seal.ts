import { getTableColumns } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";

export type RowOf<Table extends SQLiteTable> = Table["$inferSelect"];

/** A row without the columns that SQLite generates. */
export type StoredRow<Table extends SQLiteTable> = Pick<RowOf<Table>, keyof Table["$inferInsert"] & keyof RowOf<Table>>;

export function storedColumns<Table extends SQLiteTable>(
  table: Table,
): Pick<Table["_"]["columns"], keyof StoredRow<Table>> {
  const stored = Object.entries(getTableColumns(table)).filter(([, { generated }]) => !generated);
  return Object.fromEntries(stored) as Table["_"]["columns"];
}

/** A table whose every change is signed into the ledger, so that an edited, added or missing row shows. */
export interface SealedTable<Table extends SQLiteTable = SQLiteTable> {
  table: Table;
  /** A unique column. */
  key: string;
  /** What a row's digest covers, in order. */
  columns: readonly { name: string; sealedAs: string }[];
}

/**
 * `unsealed` is bookkeeping that changes without an event, such as a lease: none of it may decide whether money moves.
 * `formerNames` keeps a renamed column under its old name in digests, so that earlier seals hold.
 */
export function sealed<Table extends SQLiteTable>(
  table: Table,
  key: keyof RowOf<Table> & string,
  unsealed: readonly (keyof RowOf<Table> & string)[] = [],
  formerNames: Partial<Record<keyof RowOf<Table>, string>> = {},
): SealedTable<Table> {
  const columns = Object.keys(storedColumns(table))
    .filter((name) => !unsealed.includes(name))
    .map((name) => ({ name, sealedAs: formerNames[name] ?? name }));
  return { table, key, columns: columns.sort((a, b) => (a.sealedAs < b.sealedAs ? -1 : 1)) };
}
