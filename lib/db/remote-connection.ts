import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Client, InStatement, ResultSet, Transaction } from "@libsql/client";
import { deadline, retry } from "@/lib/core/retry";
import { isBusy, type WriteConnection } from "./connection";

const RESOLVE_FOR_MS = 20_000;
const RESOLVE_PAUSE_MS = 100;
/** By age, on the server's clock: however much other instances commit, a doubtful commit's mark must still be there. */
const MARKS_KEPT_SECONDS = 3600;

const CREATE_MARKS =
  "CREATE TABLE IF NOT EXISTS commit_marks (at INTEGER, mark TEXT, PRIMARY KEY (at, mark)) WITHOUT ROWID";
const ADD_MARK = "INSERT INTO commit_marks VALUES (unixepoch(), ?)";
const DROP_OLD_MARKS = `DELETE FROM commit_marks WHERE at < unixepoch() - ${MARKS_KEPT_SECONDS}`;

/** Nobody reads what these return, so they need no trip of their own. */
const BOOKKEEPING = /^(SAVEPOINT|RELEASE) /;

/** The statements that will travel together next. */
interface Trip {
  statements: InStatement[];
  results?: Promise<ResultSet[]>;
}

/**
 * Writes to a libSQL server. Statements issued together share a round trip, and each transaction leaves a mark, so
 * that a commit whose reply was lost is settled by reading and never by repeating it.
 */
export class RemoteConnection implements WriteConnection {
  private open: Transaction | undefined;
  private trip: Trip = { statements: [] };
  private mark = "";

  constructor(private readonly client: Client) {}

  async execute(statement: InStatement): Promise<ResultSet> {
    const { trip } = this;
    const transaction = this.transaction();
    const place = trip.statements.push(statement) - 1;
    if (typeof statement === "string" && BOOKKEEPING.test(statement)) return {} as ResultSet;
    trip.results ??= nextTurn().then(() => {
      this.trip = { statements: [] };
      return transaction.batch(trip.statements);
    });
    return (await trip.results)[place] as ResultSet;
  }

  async begin(): Promise<boolean> {
    this.mark = randomUUID();
    this.open = await this.client.transaction("write");
    try {
      await this.open.batch([CREATE_MARKS, { sql: ADD_MARK, args: [this.mark] }, DROP_OLD_MARKS]);
      return true;
    } catch (error) {
      this.end();
      if (isBusy(error)) return false;
      throw error;
    }
  }

  async commit(): Promise<void> {
    try {
      await this.transaction().commit();
    } catch (error) {
      this.end();
      if (!(await this.didCommit())) throw error;
    } finally {
      this.end();
    }
  }

  async rollback(): Promise<void> {
    this.end();
  }

  close(): void {
    this.end();
    this.client.close();
  }

  private transaction(): Transaction {
    if (!this.open) throw new Error("The transaction has ended");
    return this.open;
  }

  private end(): void {
    this.open?.close();
    this.open = undefined;
    this.trip = { statements: [] };
  }

  /** Taking the write lock proves that the doubtful transaction is over, one way or the other. */
  private async didCommit(): Promise<boolean> {
    const lookUp = { sql: "SELECT 1 FROM commit_marks WHERE mark = ?", args: [this.mark] };
    const patience = { forMs: RESOLVE_FOR_MS, pauseMs: RESOLVE_PAUSE_MS, maxPauseMs: RESOLVE_PAUSE_MS };
    const [, found] = await retry(() => this.client.batch([CREATE_MARKS, lookUp], "write"), patience);
    return found?.rows.length === 1;
  }
}

const REQUEST_TIMEOUT_MS = 15_000;

/** For the client's `fetch` option. A read is safe to repeat, so a reader may be given more than one attempt. */
export function boundedFetch(attempts: number): (request: Request) => Promise<Response> {
  return async ({ url, method, headers, body: stream }) => {
    const body = stream && (await new Response(stream).arrayBuffer());
    const send = (): Promise<Response> => fetch(url, { method, headers, body, signal: deadline(REQUEST_TIMEOUT_MS) });
    return retry(send, { retries: attempts - 1, pauseMs: 0 });
  };
}
