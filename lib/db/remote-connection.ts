import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Client, type InStatement, LibsqlBatchError, type ResultSet, type Transaction } from "@libsql/client";
import { messageOf } from "@/lib/core/errors";
import { deadline, retry } from "@/lib/core/retry";
import { isBusy, isConstraintViolation, type ReadConnection, type WriteConnection } from "./connection";
import { isHot, isRead, ReadAhead, textOf } from "./read-ahead";
import type { Shortcuts } from "./sql";

const RESOLVE_FOR_MS = 20_000;
const RESOLVE_PAUSE_MS = 100;
/** By age, on the server's clock: however much other instances commit, a doubtful commit's mark must still be there. */
const MARKS_KEPT_SECONDS = 3600;

const CREATE_MARKS =
  "CREATE TABLE IF NOT EXISTS commit_marks (at INTEGER, mark TEXT, PRIMARY KEY (at, mark)) WITHOUT ROWID";
/** Dated ahead, so that the few void marks are found without a scan of the others. */
const VOID_MARK = `INSERT OR IGNORE INTO commit_marks VALUES (unixepoch() + ${MARKS_KEPT_SECONDS}, 'void ' || ?)`;
/** A mark that has been voided becomes a null, which the table refuses, and that ends its transaction. */
const ADD_MARK = `INSERT INTO commit_marks SELECT unixepoch(), iif(count(*) = 0, ?, NULL)
  FROM commit_marks WHERE at > unixepoch() AND mark = 'void ' || ?`;
const DROP_OLD_MARKS = `DELETE FROM commit_marks WHERE at < unixepoch() - ${MARKS_KEPT_SECONDS}`;

/** Nobody reads what these return, so they need no trip of their own. */
const BOOKKEEPING = /^(SAVEPOINT|RELEASE) /;

interface Caller {
  resolve(result: ResultSet): void;
  reject(error: unknown): void;
}

/** Without a caller, nobody waits for it. */
interface Queued {
  statement: InStatement;
  caller?: Caller;
}

/** Where a trip stopped, if that undid nothing but the one statement. */
function survivedAt(error: unknown): number | undefined {
  if (!(error instanceof LibsqlBatchError)) return undefined;
  return isConstraintViolation(error) || error.code === "RESPONSE_TOO_LARGE" ? error.statementIndex : undefined;
}

/** One transaction's statements, in order. Those issued together share a round trip. */
class Trips {
  private readonly queued: Queued[] = [];
  private underWay = Promise.resolve();
  private hasStarted = false;
  /** Why nothing more may run, and nothing commit. */
  private loss: Error | undefined;

  constructor(
    private readonly client: Client,
    private readonly transaction: Transaction,
  ) {}

  send(statement: InStatement): void {
    if (this.loss) throw this.loss;
    this.queued.push({ statement });
  }

  ask(statement: InStatement): Promise<ResultSet> {
    if (!this.queued.some(({ caller }) => caller))
      this.underWay = this.underWay.then(() => nextTurn()).then(() => this.travel());
    return new Promise((resolve, reject) => this.queued.push({ statement, caller: { resolve, reject } }));
  }

  /** Each statement of a batch runs only if the one before it succeeded, so COMMIT can travel with the last writes. */
  async commit(): Promise<void> {
    await this.underWay;
    if (this.loss) throw this.loss;
    const statements = this.queued.splice(0).map(({ statement }) => statement);
    if (!this.hasStarted) return void (await this.client.batch(statements, "write"));
    const committing = this.transaction.batch([...statements, "COMMIT"]);
    // Issued just behind the batch, this closes the stream in the same request, and undoes a batch that stopped short.
    const closing = Promise.resolve().then(() => this.transaction.rollback());
    await Promise.all([committing, closing.catch(() => undefined)]);
  }

  close(): void {
    this.loss ??= new Error("The transaction has ended");
    this.transaction.close();
  }

  private async travel(): Promise<void> {
    const trip = this.queued.splice(0);
    this.hasStarted = true;
    try {
      if (this.loss) throw this.loss;
      const results = await this.transaction.batch(trip.map(({ statement }) => statement));
      results.forEach((result, place) => trip[place]?.caller?.resolve(result));
    } catch (error) {
      const place = survivedAt(error);
      if (place !== undefined && trip[place]?.caller)
        this.queued.unshift(...trip.slice(place).filter(({ caller }) => !caller));
      // It is no caller's own failure, so none of them may take it for one and carry on.
      else this.loss ??= isBusy(error) ? (error as Error) : new Error(messageOf(error));
      for (const { caller } of trip) caller?.reject(this.loss ?? error);
    }
  }
}

/**
 * Writes to a libSQL server, at best in two trips: one takes the lock and reads, and one writes and commits. Each
 * transaction leaves a mark, so that a commit whose reply was lost is settled by reading and never by repeating it.
 */
export class RemoteConnection implements WriteConnection {
  private readonly ahead = new ReadAhead();
  private open: Trips | undefined;
  private isFinishing = false;
  private mark = "";

  readonly shortcuts: Shortcuts = {
    send: (statement) => {
      this.ahead.outdate(statement);
      this.trips().send(statement);
    },
    foresee: (statement) => this.ahead.want(statement, true),
    peek: (statement) => this.ahead.peek(statement),
  };

  constructor(private readonly client: Client) {}

  async execute(statement: InStatement): Promise<ResultSet> {
    const trips = this.trips();
    if (isRead(statement)) {
      if (!isHot(statement)) return trips.ask(statement);
      this.ahead.want(statement);
      return this.ahead.peek(statement) ?? trips.ask(statement);
    }
    const isBookkeeping = BOOKKEEPING.test(textOf(statement));
    if (!isBookkeeping) this.ahead.outdate(statement);
    if (!isBookkeeping && !this.isFinishing) return trips.ask(statement);
    trips.send(statement);
    return {} as ResultSet;
  }

  async begin(mayWait: boolean): Promise<boolean> {
    this.mark = randomUUID();
    this.isFinishing = false;
    const reads = this.ahead.begin();
    const trips = (this.open = new Trips(this.client, await this.client.transaction("write")));
    for (const statement of [CREATE_MARKS, DROP_OLD_MARKS]) trips.send(statement);
    const addMark = { sql: ADD_MARK, args: [this.mark, this.mark] };
    if (mayWait) {
      trips.send(addMark);
      return true;
    }
    try {
      await Promise.all([
        trips.ask(addMark),
        ...reads.map(async (read) => this.ahead.answer(read, await trips.ask(read))),
      ]);
      return true;
    } catch (error) {
      this.end();
      if (isBusy(error)) return false;
      // One of the reads may be the cause, and would be again.
      this.ahead.forget();
      throw error;
    }
  }

  finish(): void {
    this.isFinishing = true;
  }

  async commit(): Promise<void> {
    try {
      await this.trips().commit();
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

  private trips(): Trips {
    if (!this.open) throw new Error("The transaction has ended");
    return this.open;
  }

  private end(): void {
    this.open?.close();
    this.open = undefined;
  }

  /**
   * Taking the write lock proves that a transaction which held it is over, one way or the other. One that travels in a
   * single trip may not have arrived yet, so its mark is voided under the same lock.
   */
  private async didCommit(): Promise<boolean> {
    const lookUp = { sql: "SELECT 1 FROM commit_marks WHERE mark = ?", args: [this.mark] };
    const statements = [CREATE_MARKS, lookUp, { sql: VOID_MARK, args: [this.mark] }];
    const patience = { forMs: RESOLVE_FOR_MS, pauseMs: RESOLVE_PAUSE_MS, maxPauseMs: RESOLVE_PAUSE_MS };
    const [, found] = await retry(() => this.client.batch(statements, "write"), patience);
    return found?.rows.length === 1;
  }
}

/** Reads from a libSQL server. Those of the payment path share a trip when they are issued together. */
export function remoteReader(client: Client): ReadConnection {
  let next: { statements: InStatement[]; results: Promise<ResultSet[] | undefined> } | undefined;

  async function travel(statements: InStatement[]): Promise<ResultSet[] | undefined> {
    await nextTurn();
    next = undefined;
    // Together they may be too large for one reply. Each is then asked alone.
    return statements.length > 1 ? client.batch(statements, "deferred").catch(() => undefined) : undefined;
  }

  return {
    async execute(statement) {
      if (!isHot(statement)) return client.execute(statement);
      const statements = next?.statements ?? [];
      next ??= { statements, results: travel(statements) };
      const place = statements.push(statement) - 1;
      return (await next.results)?.[place] ?? client.execute(statement);
    },
    close: () => client.close(),
  };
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
