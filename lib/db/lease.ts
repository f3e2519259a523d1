import { and, getTableColumns, inArray, isNotNull, lte, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable, SQLiteUpdateSetSource } from "drizzle-orm/sqlite-core";
import { prepared } from "./prepared";
import type { RowOf } from "./seal";
import type { Sql, Tx } from "./sql";

export interface Leases<Table extends SQLiteTable> {
  /** A read, so that an idle worker never takes the write lock. */
  anyDue(db: Sql, now: number): Promise<boolean>;
  /** Takes the rows that have been due longest. `also` is set on them, such as a fencing number. */
  claim(tx: Tx, limit: number, also?: SQLiteUpdateSetSource<Table>): Promise<RowOf<Table>[]>;
  /** Extends the leases that `held` picks. A length of zero hands them back. */
  renew(tx: Tx, held: SQL | undefined, lengthMs?: number): Promise<number>;
}

/**
 * Shares a table's work among processes. One column says when a row next needs a worker, or is null for never.
 * Claiming a row moves that time ahead, so it falls due again by itself if its worker dies.
 */
export function leasesOn<Table extends SQLiteTable>(
  table: Table,
  due: keyof RowOf<Table> & string,
  leaseMs: number,
): Leases<Table> {
  const dueAt = getTableColumns(table)[due] as SQLiteColumn;
  const dueBy = (db: Sql, now: unknown, limit: number) =>
    db
      .select({ rowid: sql`rowid` })
      .from<SQLiteTable>(table)
      .where(lte(dueAt, now))
      .orderBy(dueAt)
      .limit(limit);
  const firstDue = prepared((db) => dueBy(db, sql.placeholder("now"), 1));
  const leased = (tx: Tx, lengthMs: number, also?: object) =>
    tx.sql.update<SQLiteTable>(table).set({ ...also, [due]: tx.now + lengthMs });
  return {
    anyDue: async (db, now) => (await firstDue(db).get({ now })) !== undefined,
    claim: async (tx, limit, also) =>
      (await leased(tx, leaseMs, also)
        .where(inArray(sql`rowid`, dueBy(tx.sql, tx.now, limit)))
        .returning()) as RowOf<Table>[],
    renew: async (tx, held, lengthMs = leaseMs) =>
      (await leased(tx, lengthMs).where(and(held, isNotNull(dueAt)))).rowsAffected,
  };
}
