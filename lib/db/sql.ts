import type { InStatement, InValue, ResultSet } from "@libsql/client";
import { type SQL, sql as statement } from "drizzle-orm";
import type { LibSQLDatabase } from "drizzle-orm/libsql";
import type { CommitStore } from "./commit-store";

/** A statement that `prepared` made. These are on the payment path, and cheap to run. */
export interface HotStatement {
  sql: string;
  args: InValue[];
  isHot: true;
}

/** Ways to save a round trip inside a transaction. */
export interface Shortcuts {
  /** Writes without waiting. The statement travels with the next, and if it fails the whole transaction does. */
  send(statement: HotStatement): void;
  /** Has the next few transactions make this read as they begin. */
  foresee(statement: HotStatement): void;
  /** The result of a read that this transaction made as it began, if nothing has changed it since. */
  peek(statement: HotStatement): ResultSet | undefined;
}

export interface Executor {
  execute(statement: InStatement): Promise<ResultSet>;
  /** Only the connection that writes to a server has them. */
  readonly shortcuts?: Shortcuts;
}

/** Runs Drizzle queries: `db.read` outside a transaction, `tx.sql` inside one. */
export type Sql = Pick<
  LibSQLDatabase,
  "select" | "selectDistinct" | "insert" | "update" | "delete" | "run" | "$count"
> & {
  $client: Executor;
};

/** One job's share of a transaction. It commits whole or not at all, and makes no network call. */
export interface Tx {
  readonly sql: Sql;
  /** One time for the whole job, read once the write lock is held. */
  readonly now: number;
  readonly store: CommitStore;
  afterCommit(effect: () => void): void;
}

/** A value that needs no waiting for is given as it is, since a promise costs more than most look-ups. */
export type Awaitable<Value> = Value | Promise<Value>;

type Results<Work> = { -readonly [Place in keyof Work]: Awaited<Work[Place]> };

function isPending(piece: unknown): piece is PromiseLike<unknown> {
  return typeof (piece as PromiseLike<unknown> | undefined)?.then === "function";
}

/** `Promise.all` for a job. It waits for every statement even when one fails, so none runs on after the rollback. */
export function allDone<const Work extends readonly unknown[]>(work: Work): Promise<Results<Work>> {
  return new Promise((resolve, reject) => {
    const results = [...work];
    const failures: unknown[] = [];
    let left = work.length + 1;
    const countDown = (): void => {
      if (--left > 0) return;
      if (failures.length > 0) reject(failures[0]);
      else resolve(results as Results<Work>);
    };
    work.forEach((piece, place) => {
      if (!isPending(piece)) return countDown();
      Promise.resolve(piece).then(
        (result) => {
          results[place] = result;
          countDown();
        },
        (error: unknown) => {
          failures.push(error);
          countDown();
        },
      );
    });
    countDown();
  });
}

/** Evaluates one expression. */
export async function valueOf<Value>(sql: Sql, expression: SQL<Value>): Promise<Value> {
  const [row] = await sql.select({ value: statement<Value>`${expression}` }).from(statement`(select 1)`);
  return row?.value as Value;
}
