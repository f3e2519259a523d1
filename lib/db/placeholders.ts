import { getTableColumns, type Placeholder, sql } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { RowOf } from "./seal";

/** A placeholder for each column, named after it, so that a prepared insert takes a whole row. */
export function placeholdersFor<Table extends SQLiteTable>(table: Table): Record<keyof RowOf<Table>, Placeholder> {
  const names = Object.keys(getTableColumns(table));
  return Object.fromEntries(names.map((name) => [name, sql.placeholder(name)])) as Record<
    keyof RowOf<Table>,
    Placeholder
  >;
}
