import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { isTripwireError, messageOf, TripwireError } from "@/lib/core/errors";
import { retry } from "@/lib/core/retry";
import type { Clock } from "@/lib/core/time";
import { CommitStore } from "./commit-store";
import { isConstraintViolation, sqliteCode, sqlOver, type WriteConnection } from "./connection";
import type { Sql, Tx } from "./sql";

const MAX_WAITING_JOBS = 20_000;
/** Past this the lock is given up, so one busy process cannot starve another or outlast a server's patience. */
const MAX_GROUP_MS = 50;
const LOCK_PATIENCE_MS = 5000;
const SOON_MS = 10;

interface Job {
  run(tx: Tx): Promise<unknown>;
  /** Book-keeping, for which the time need not be read under the lock. */
  isSoon: boolean;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

function unavailable(cause: unknown): TripwireError {
  const fix = "Check its disk and connection, then try again with the same request key.";
  const message = `The database cannot be written to (${messageOf(cause)}). ${fix}`;
  return new TripwireError("unavailable", message, { cause, retryAfterSeconds: 1 });
}

function isStorageFault(error: unknown): boolean {
  return !isTripwireError(error) && sqliteCode(error) !== undefined && !isConstraintViolation(error);
}

/**
 * The only way to write. Jobs that arrive together share one transaction and one fsync; each has a savepoint, so a
 * job that throws rolls back alone. No caller hears of its result before the commit is on disk.
 */
export class WriteQueue {
  private readonly waiting: Job[] = [];
  private readonly sql: Sql;
  private draining: Promise<void> | undefined;
  private soon: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly connection: WriteConnection,
    private readonly clock: Clock,
  ) {
    this.sql = sqlOver(connection);
  }

  write<Result>(run: (tx: Tx) => Promise<Result>): Promise<Result> {
    const written = this.add(run, false);
    this.start();
    return written;
  }

  writeSoon<Result>(run: (tx: Tx) => Promise<Result>): Promise<Result> {
    this.soon ??= setTimeout(() => this.start(), SOON_MS);
    return this.add(run, true);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.start();
    await this.draining;
    this.connection.close();
  }

  private add<Result>(run: (tx: Tx) => Promise<Result>, isSoon: boolean): Promise<Result> {
    if (this.closed) return Promise.reject(unavailable("the server is shutting down"));
    if (this.waiting.length >= MAX_WAITING_JOBS) return Promise.reject(unavailable("too many writes are waiting"));
    return new Promise<Result>((resolve, reject) => this.waiting.push({ run, isSoon, resolve, reject }));
  }

  private start(): void {
    clearTimeout(this.soon);
    this.soon = undefined;
    if (this.waiting.length > 0) this.draining ??= this.drain();
  }

  private async drain(): Promise<void> {
    do {
      await nextTurn();
      const onlySoon = this.waiting.every(({ isSoon }) => isSoon);
      try {
        await this.takeLock(onlySoon);
      } catch (error) {
        for (const job of this.waiting.splice(0)) job.reject(unavailable(error));
        continue;
      }
      const startedAt = performance.now();
      await this.commitGroup(startedAt + MAX_GROUP_MS, onlySoon);
      // Other processes poll for the lock, and would never find it free between two full groups.
      if (performance.now() - startedAt >= MAX_GROUP_MS) await sleep(2);
    } while (this.waiting.length > 0);
    this.draining = undefined;
  }

  private async takeLock(mayWait: boolean): Promise<void> {
    const patience = { forMs: LOCK_PATIENCE_MS, pauseMs: 1, maxPauseMs: 1, ifError: () => false };
    const locked = await retry(() => this.connection.begin(mayWait), { ...patience, ifResult: (began) => !began });
    if (!locked) throw new Error("another process keeps it locked");
  }

  private async commitGroup(deadline: number, onlySoon: boolean): Promise<void> {
    const group: Job[] = [];
    const settlers: (() => void)[] = [];
    const store = new CommitStore(this.sql);
    const hasRoom = (): boolean => performance.now() < deadline && (!onlySoon || this.waiting[0]?.isSoon === true);
    try {
      for (let job = this.waiting.shift(); job; job = hasRoom() ? this.waiting.shift() : undefined) {
        group.push(job);
        settlers.push(await this.runJob(job, store));
      }
      this.connection.finish?.();
      await store.flushAll();
      await this.connection.commit();
    } catch (error) {
      await this.connection.rollback().catch(() => undefined);
      for (const job of group) job.reject(unavailable(error));
      return;
    }
    for (const settle of settlers) settle();
  }

  /** Returns what to do once the group has committed. Throws only when the whole transaction is lost. */
  private async runJob(job: Job, store: CommitStore): Promise<() => void> {
    const effects: (() => void)[] = [];
    const tx: Tx = {
      sql: this.sql,
      now: this.clock.now(),
      store,
      afterCommit: (effect) => effects.push(effect),
    };
    await this.connection.execute("SAVEPOINT job");
    let result: unknown;
    try {
      result = await job.run(tx);
    } catch (error) {
      if (isStorageFault(error)) throw error;
      store.endJob("rolled_back");
      await this.connection.execute("ROLLBACK TO job");
      await this.connection.execute("RELEASE job");
      return () => job.reject(error);
    }
    store.endJob("kept");
    await this.connection.execute("RELEASE job");
    return () => {
      for (const effect of effects) queueMicrotask(effect);
      job.resolve(result);
    };
  }
}
