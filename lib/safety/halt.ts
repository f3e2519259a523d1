import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { TripwireError } from "@/lib/core/errors";
import { cachedPerCommit } from "@/lib/db/commit-store";
import { prepared } from "@/lib/db/prepared";
import { halts, sealedHalts } from "@/lib/db/schema/safety";
import type { Sql, Tx } from "@/lib/db/sql";
import type { Store } from "@/lib/ledger/store";

export interface Halt {
  reason: string;
  by: string;
  at: number;
  /** The file stops this machine; the database stops every instance. */
  source: "database" | "file";
}

export interface Haltable extends Store {
  haltFile: string;
}

const NO_REASON = "no reason given";
const MAX_REASON_LENGTH = 500;
const cachedHalt = cachedPerCommit<Halt | undefined>("halt");

const selectHalt = prepared((sql) => sql.select().from(halts));

export function haltFileIn(dataDir: string): string {
  return join(/* turbopackIgnore: true */ dataDir, "halt");
}

function reasonIn(path: string): string {
  try {
    return readFileSync(path, "utf8").trim().slice(0, MAX_REASON_LENGTH) || NO_REASON;
  } catch {
    // The file's being there is the halt. One that cannot be read still stops everything.
    return NO_REASON;
  }
}

export function readHaltFile(path: string): Halt | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && { reason: reasonIn(path), by: "the halt file", at: Math.floor(stats.mtimeMs), source: "file" };
}

export function writeHaltFile(path: string, reason = NO_REASON): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, `${reason}\n`, { mode: 0o600, flush: true });
}

async function storedHalt(sql: Sql): Promise<Halt | undefined> {
  const row = await selectHalt(sql).get();
  return row && { reason: row.reason, by: row.by, at: row.at, source: "database" };
}

export async function readHalt({ db, haltFile }: Haltable): Promise<Halt | undefined> {
  return (await storedHalt(db.read)) ?? readHaltFile(haltFile);
}

/** For the transaction that commits to a side effect: a halt that has returned is always seen here. */
export async function haltWithin({ haltFile }: Haltable, tx: Tx): Promise<Halt | undefined> {
  return (await cachedHalt.read(tx, "", () => storedHalt(tx.sql))) ?? readHaltFile(haltFile);
}

export function haltedError({ reason }: Halt): TripwireError {
  return new TripwireError("wrong_state", `Tripwire is halted (${reason}). Only its owner can resume it.`);
}

/** Halts in the transaction that gives cause for it. The mirror follows within a second. */
export async function startHalt({ ledger }: Store, tx: Tx, by: string, given?: string): Promise<void> {
  if (await storedHalt(tx.sql)) return;
  const row = { id: 1, reason: given?.trim().slice(0, MAX_REASON_LENGTH) || NO_REASON, by, at: tx.now };
  await tx.sql.insert(halts).values(row);
  cachedHalt.forget(tx, "");
  await ledger.seal(tx, sealedHalts, row, { type: "halt.started", actor: by, data: { reason: row.reason } });
}

export async function halt(store: Haltable, by: string, given?: string): Promise<void> {
  await store.db.write((tx) => startHalt(store, tx, by, given));
  await mirrorHalt(store);
}

/** Lifts the halt in the database, and this machine's halt file. Returns whether there was either. */
export async function resume(store: Haltable, by: string, reason?: string): Promise<boolean> {
  const { db, ledger, haltFile } = store;
  const wasHalted = await db.write(async (tx) => {
    const { rowsAffected } = await tx.sql.delete(halts);
    cachedHalt.forget(tx, "");
    if (rowsAffected === 0 && !readHaltFile(haltFile)) return false;
    await ledger.sealRemoval(tx, sealedHalts, 1, { type: "halt.lifted", actor: by, data: { reason } });
    return true;
  });
  if (wasHalted) rmSync(haltFile, { force: true, recursive: true });
  await mirrorHalt(store);
  return wasHalted;
}

/** Keeps a file beside the halt file while the database says halted, for the hook, which cannot open a database. */
export async function mirrorHalt({ db, haltFile }: Haltable): Promise<void> {
  const mirror = `${haltFile}.mirror`;
  const standing = await storedHalt(db.read);
  if (Boolean(standing) === existsSync(mirror) || !existsSync(dirname(mirror))) return;
  if (standing) writeHaltFile(mirror, standing.reason);
  else rmSync(mirror, { force: true });
}
