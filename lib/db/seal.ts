import type { SQLiteTable } from "drizzle-orm/sqlite-core";

export type RowOf<Table extends SQLiteTable> = Table["$inferSelect"];

/** A table whose every change is signed into the ledger, so that an edited, added or missing row shows. */
export interface SealedTable<Table extends SQLiteTable = SQLiteTable> {
  table: Table;
  /** A unique column. */
  key: string;
  /** Bookkeeping that changes without an event, such as a lease. Nothing here may decide whether money moves. */
  unsealed: readonly string[];
  /** The name under which a renamed column goes into a digest, so that seals made before the renaming hold. */
  sealedAs: Readonly<Record<string, string | undefined>>;
}

export function sealed<Table extends SQLiteTable>(
  table: Table,
  key: keyof RowOf<Table> & string,
  unsealed: readonly (keyof RowOf<Table> & string)[] = [],
  sealedAs: Partial<Record<keyof RowOf<Table>, string>> = {},
): SealedTable<Table> {
  return { table, key, unsealed, sealedAs };
}
