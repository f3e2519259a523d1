import type { Client } from "@libsql/client";
import { drizzle } from "drizzle-orm/libsql";
import type { Executor, Sql } from "./sql";

export interface ReadConnection extends Executor {
  close(): void;
}

/** Drizzle calls nothing but `execute` for the methods that `Sql` offers. */
export function sqlOver(executor: Executor): Sql {
  return drizzle({ client: executor as Client });
}

/** The one connection that writes. The write queue is its only user. */
export interface WriteConnection extends Executor {
  /** Takes the database's write lock. False when another process holds it. With `mayWait`, the first statement may take it instead. */
  begin(mayWait: boolean): Promise<boolean>;
  /** Says that only writes are left, and that nobody reads their results. */
  finish?(): void;
  commit(): Promise<void>;
  rollback(): Promise<void>;
  close(): void;
}

export function sqliteCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const code = "code" in error && typeof error.code === "string" ? error.code : undefined;
  return code?.startsWith("SQLITE_") ? code : sqliteCode(error.cause);
}

export function isBusy(error: unknown): boolean {
  return sqliteCode(error)?.startsWith("SQLITE_BUSY") ?? false;
}

export function isConstraintViolation(error: unknown): boolean {
  return sqliteCode(error)?.startsWith("SQLITE_CONSTRAINT") ?? false;
}
