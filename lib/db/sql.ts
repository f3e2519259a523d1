import { setImmediate as nextTurn } from "node:timers/promises";
import { type SQL, sql as statement } from "drizzle-orm";
import type { LibSQLDatabase } from "drizzle-orm/libsql";

/** Runs Drizzle queries: `db.read` outside a transaction, `tx.sql` inside one. */
export type Sql = Pick<LibSQLDatabase, "select" | "selectDistinct" | "insert" | "update" | "delete" | "run">;

/** How the changes that a commit's jobs make to one table are merged and written. */
export interface Deferral<Change> {
  table: string;
  /** Of two changes with one key. It alters neither. */
  merge(earlier: Change, later: Change): Change;
  /** Issues its statements before it first awaits, so that they run ahead of whatever needed them. */
  write(sql: Sql, changes: Change[]): Promise<unknown>;
}

/** One job's share of a transaction. It commits whole or not at all, and makes no network call. */
export interface Tx {
  readonly sql: Sql;
  /** One time for the whole job, read once the write lock is held. */
  readonly now: number;
  /** Values that stay true while the write lock is held. Emptied whenever a job rolls back. */
  readonly memo: Map<string, unknown>;
  /** Puts a write off until the commit, or until a statement names its table. Changes with one key become one. */
  defer<Change>(deferral: Deferral<Change>, key: string, change: Change): void;
  afterCommit(effect: () => void): void;
}

/** Builds a query once for each connection. On the payment path, building costs more than running. */
export function prepared<Query>(build: (sql: Sql) => Query): (sql: Sql) => Query {
  const built = new WeakMap<Sql, Query>();
  return (sql) => {
    const known = built.get(sql);
    if (known) return known;
    const query = build(sql);
    built.set(sql, query);
    return query;
  };
}

/** Reads a value once for all the jobs of a commit. Whoever changes it must delete `key` from the memo. */
export async function remembered<Value>(tx: Tx, key: string, read: () => Promise<Value>): Promise<Value> {
  if (!tx.memo.has(key)) tx.memo.set(key, await read());
  return tx.memo.get(key) as Value;
}

/** Walks a large result a page at a time. Between pages other work runs and the driver frees its memory. */
export async function* inPages<Row>(readAfter: (last: Row | undefined) => Promise<Row[]>): AsyncGenerator<Row[]> {
  for (let page = await readAfter(undefined); page.length > 0; page = await readAfter(page.at(-1))) {
    yield page;
    await nextTurn();
  }
}

/** `Promise.all` for a job. It waits for every statement even when one fails, so none runs on after the rollback. */
export async function allDone<const Work extends readonly unknown[]>(
  work: Work,
): Promise<{ -readonly [Place in keyof Work]: Awaited<Work[Place]> }> {
  // A Drizzle query runs each time it is awaited, so each is made a promise first.
  const running = work.map((piece) => Promise.resolve(piece)) as unknown as Work;
  try {
    return await Promise.all(running);
  } catch (error) {
    await Promise.allSettled(running);
    throw error;
  }
}

/** Evaluates one expression. */
export async function valueOf<Value>(sql: Sql, expression: SQL<Value>): Promise<Value> {
  const [row] = await sql.select({ value: statement<Value>`${expression}` }).from(statement`(select 1)`);
  return row?.value as Value;
}
