import type { Deferral, Sql } from "./sql";

interface Batch {
  deferral: Deferral<unknown>;
  /** Of the jobs that have succeeded. */
  kept: Map<string, unknown>;
  /** Of the job under way. */
  current: Map<string, unknown>;
  /** The job under way has written `kept` inside its savepoint. If it rolls back, they are owed again. */
  keptIsWritten: boolean;
}

function mergeInto(changes: Map<string, unknown>, { deferral }: Batch, key: string, change: unknown): void {
  changes.set(key, changes.has(key) ? deferral.merge(changes.get(key), change) : change);
}

/**
 * Writes that wait for the commit, so that thirty payments move a running total with one statement. No query can tell:
 * before any statement that names a table, what is owed to that table is written.
 */
export class DeferredWrites {
  private readonly batches = new Map<string, Batch>();

  constructor(private readonly sql: Sql) {}

  add<Change>(deferral: Deferral<Change>, key: string, change: Change): void {
    const batch = this.batches.get(deferral.table) ?? {
      deferral,
      kept: new Map(),
      current: new Map(),
      keptIsWritten: false,
    };
    this.batches.set(deferral.table, batch);
    mergeInto(batch.current, batch, key, change);
  }

  writeAheadOf(statement: string): Promise<unknown>[] {
    const writes: Promise<unknown>[] = [];
    for (const batch of this.batches.values()) {
      if (statement.includes(batch.deferral.table)) writes.push(...this.write(batch));
    }
    return writes;
  }

  writeAll(): Promise<unknown>[] {
    return [...this.batches.values()].flatMap((batch) => this.write(batch));
  }

  keepJob(): void {
    for (const batch of this.batches.values()) {
      if (batch.keptIsWritten) batch.kept.clear();
      for (const [key, change] of batch.current) mergeInto(batch.kept, batch, key, change);
    }
    this.dropJob();
  }

  dropJob(): void {
    for (const batch of this.batches.values()) {
      batch.current.clear();
      batch.keptIsWritten = false;
    }
  }

  clear(): void {
    this.batches.clear();
  }

  private write(batch: Batch): Promise<unknown>[] {
    const owed = new Map(batch.keptIsWritten ? [] : batch.kept);
    for (const [key, change] of batch.current) mergeInto(owed, batch, key, change);
    batch.current.clear();
    batch.keptIsWritten = true;
    return owed.size > 0 ? [batch.deferral.write(this.sql, [...owed.values()])] : [];
  }
}
