import { closeSync, existsSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import Engine from "libsql";
import { TripwireError } from "@/lib/core/errors";
import { isBusy } from "@/lib/db/connection";
import type { DatabaseLocation } from "@/lib/db/database";

export function localPathOf(database: DatabaseLocation): string {
  if (database.kind === "file") return database.path;
  const fix =
    "Use its host's snapshots, and keep TRIPWIRE_SECRET and what `tripwire wallet export` prints, with `--phrase` too, somewhere safe.";
  throw new TripwireError(
    "invalid_request",
    `Backup and restore work on a local database, and DATABASE_URL names a remote one. ${fix}`,
  );
}

export function flushToDisk(path: string): void {
  const descriptor = openSync(path, "r+");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Copies the database as of one moment into a single new file. Writers are not held up. */
export function snapshot(path: string, copy: string): void {
  writeFileSync(copy, "", { flag: "wx", mode: 0o600 });
  const engine = new Engine(path, { timeout: 5000 });
  try {
    engine.exec(`VACUUM INTO '${copy.replaceAll("'", "''")}'`);
  } finally {
    engine.close();
  }
  flushToDisk(copy);
}

/** In WAL mode every connection keeps a shared lock, however idle it is, so an exclusive one proves there is none. */
export function isInUse(path: string): boolean {
  if (!existsSync(path)) return false;
  const engine = new Engine(path, { timeout: 0 });
  try {
    engine.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK");
    return false;
  } catch (error) {
    // Any other fault is a damaged file, which is what a restore is for.
    return isBusy(error);
  } finally {
    engine.close();
  }
}
