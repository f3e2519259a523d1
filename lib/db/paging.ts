import { setImmediate as nextTurn } from "node:timers/promises";
import { and, asc, desc, type SQL, sql, type SQLWrapper } from "drizzle-orm";

export interface Page<Item, Cursor = string> {
  items: Item[];
  /** Null on the last page. */
  nextCursor: Cursor | null;
}

/** A Drizzle select up to its `from` and joins. The pager adds the rest. */
interface Select<Row> {
  where(condition: SQL | undefined): { orderBy(...order: SQL[]): { limit(count: number): PromiseLike<Row[]> } };
}

interface Keyset<Row, Cursor> {
  /** A unique key. With several columns, a cursor is the list of their values. */
  by: SQLWrapper | SQLWrapper[];
  cursorOf: (row: NoInfer<Row>) => Cursor;
  descending?: boolean;
  where?: SQL;
  /** The `nextCursor` of the page before. */
  after?: NoInfer<Cursor> | null;
  limit: number;
}

/** The key of most tables: a number that grows with each row. */
export function bySeq(table: { seq: SQLWrapper }): Pick<Keyset<{ seq: number }, number>, "by" | "cursorOf"> {
  return { by: table.seq, cursorOf: (row) => row.seq };
}

/** Cuts a page from rows that are in order. A row past the limit shows that there is another page. */
export function pageOf<Row, Cursor>(rows: Row[], limit: number, cursorOf: (row: Row) => Cursor): Page<Row, Cursor> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), nextCursor: last === undefined ? null : cursorOf(last) };
}

/** Seeks by key, so a deep page costs what the first does, and rows added meanwhile shift nothing. */
export async function readPage<Row, Cursor>(
  select: Select<Row>,
  { by, cursorOf, descending, where, after = null, limit }: Keyset<Row, Cursor>,
): Promise<Page<Row, Cursor>> {
  const key = [by].flat();
  const beyond = after === null ? undefined : sql`${key} ${descending ? sql`<` : sql`>`} ${[after].flat()}`;
  const rows = await select
    .where(and(where, beyond))
    .orderBy(...key.map((column) => (descending ? desc(column) : asc(column))))
    .limit(limit + 1);
  return pageOf(rows, limit, cursorOf);
}

/** Every row that matches, `limit` at a time. Between pages other work runs, and the driver frees its memory. */
export async function* walk<Row, Cursor>(select: Select<Row>, keyset: Keyset<Row, Cursor>): AsyncGenerator<Row[]> {
  for (let { after } = keyset; ; await nextTurn()) {
    const { items, nextCursor } = await readPage(select, { ...keyset, after });
    if (items.length > 0) yield items;
    if (nextCursor === null) return;
    after = nextCursor;
  }
}
