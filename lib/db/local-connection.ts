import { retry } from "@/lib/core/retry";
import type { InStatement, ResultSet } from "@libsql/client";
import Engine from "libsql";
import { closeSync, existsSync, mkdirSync, openSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { memoize } from "@/lib/core/memoize";
import { isBusy, type ReadConnection, type WriteConnection } from "./connection";

const MAX_CACHED_STATEMENTS = 500;
const OPEN_RETRIES = 200;
const READ_PATIENCE_MS = 1000;
const LOCK_PATIENCE_MS = 5000;

interface Compiled {
  statement: Engine.Statement;
  columns: string[];
}

/** The engine aborts the process on a value it cannot bind, so nothing else may reach it. */
function bindable(value: unknown): unknown {
  if (value === null || typeof value === "string" || Number.isFinite(value)) return value;
  if (typeof value === "boolean") return Number(value);
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  throw new TypeError(`Cannot store a value of type ${typeof value}`);
}

/** Rows are plain arrays, which is how Drizzle reads them. */
function resultSet(columns: string[], rows: unknown[], rowsAffected: number): ResultSet {
  return { columns, rows, rowsAffected } as ResultSet;
}

/**
 * Runs statements on the engine beneath `@libsql/client`. The client compiles each statement on every call, which
 * costs several times what running it does and holds memory until it is collected; here each is compiled once.
 */
function statementRunner(engine: Engine.Database): (input: InStatement) => ResultSet {
  const compiled = memoize((sql): Compiled => {
    const statement = engine.prepare(sql);
    const columns = statement.columns().map(({ name }) => name);
    if (columns.length > 0) statement.raw(true);
    return { statement, columns };
  }, MAX_CACHED_STATEMENTS);

  return (input) => {
    if (!engine.open) throw new Error("The database is closed");
    const { sql, args = [] } = typeof input === "string" ? { sql: input } : input;
    const { statement, columns } = compiled(sql);
    const values = Object.values(args).map(bindable);
    if (columns.length === 0) return resultSet(columns, [], statement.run(values).changes);
    // Never `get`, which can run with the values that the statement was last given.
    return resultSet(columns, statement.all(values), 0);
  };
}

/** Reads before it writes, so a file that is not ours is refused with every byte as it was. */
function claimFile(engine: Engine.Database): void {
  const tables = engine.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").raw(true).all().flat();
  if (tables.length > 0 && !tables.includes("__drizzle_migrations")) throw new Error("it holds another program's data");
  // Pruned bodies give their space back to the disk. A file takes this setting only while it is empty.
  if (tables.length === 0) engine.exec("PRAGMA auto_vacuum = FULL");
  engine.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY");
  engine.exec("PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 4000; PRAGMA foreign_keys = ON");
}

async function openEngine(path: string): Promise<Engine.Database> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  if (!statSync(path, { throwIfNoEntry: false })) closeSync(openSync(path, "a", 0o600));
  const open = async (): Promise<Engine.Database> => {
    const engine = new Engine(path, { timeout: 0 });
    try {
      claimFile(engine);
      return engine;
    } catch (error) {
      engine.close();
      throw error;
    }
  };
  return retry(open, { retries: OPEN_RETRIES, pauseMs: 25, maxPauseMs: 25, ifError: isBusy });
}

/** In WAL mode every connection keeps a shared lock, however idle it is, so an exclusive one proves there is none. */
export function isInUse(path: string): boolean {
  if (!existsSync(path)) return false;
  let engine: Engine.Database | undefined;
  try {
    engine = new Engine(path, { timeout: 0 });
    engine.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK");
    return false;
  } catch (error) {
    // Any other fault is a damaged file, which is what a restore is for.
    return isBusy(error);
  } finally {
    engine?.close();
  }
}

/** A file that 0.1.0 made keeps its freed pages. Rewriting it once makes it give them back, then and from then on. */
export function makeShrinkable(path: string): void {
  const engine = new Engine(path, { timeout: LOCK_PATIENCE_MS });
  try {
    if (engine.prepare("PRAGMA auto_vacuum").raw(true).all().flat()[0] !== 0) return;
    engine.exec("PRAGMA temp_store = FILE; PRAGMA auto_vacuum = FULL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  } finally {
    engine.close();
  }
}

export function openLocalReader(path: string): ReadConnection {
  const engine = new Engine(path, { timeout: READ_PATIENCE_MS });
  const run = statementRunner(engine);
  return { execute: async (input) => run(input), close: () => void engine.close() };
}

export async function openLocalConnection(path: string): Promise<WriteConnection> {
  const engine = await openEngine(path);
  const { ino } = statSync(path);
  const run = statementRunner(engine);

  return {
    async execute(input: InStatement): Promise<ResultSet> {
      // A full disk makes SQLite roll back by itself. A statement run after that would commit alone.
      if (!engine.inTransaction) throw new Error("The transaction has ended");
      return run(input);
    },

    async begin(): Promise<boolean> {
      // SQLite would go on committing to a deleted file, and everything acknowledged would be lost.
      if (statSync(path, { throwIfNoEntry: false })?.ino !== ino) throw new Error(`${path} was removed or replaced`);
      try {
        // `exec`, not a prepared statement: one of those that meets SQLITE_BUSY makes later writes vanish.
        engine.exec("BEGIN IMMEDIATE");
        return true;
      } catch (error) {
        if (isBusy(error)) return false;
        throw error;
      }
    },

    commit: async () => void engine.exec("COMMIT"),
    async rollback(): Promise<void> {
      if (engine.inTransaction) engine.exec("ROLLBACK");
    },

    close: () => void engine.close(),
  };
}
