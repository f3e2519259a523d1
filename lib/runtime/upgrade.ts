import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync, renameSync, rmSync } from "node:fs";
import type { Config } from "@/lib/config/config";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { snapshot } from "@/lib/db/copy";
import { describeLocation } from "@/lib/db/database";
import { schemaVersionOf } from "@/lib/db/migrate";
import { makeShrinkable } from "@/lib/db/local-connection";
import type { Sql } from "@/lib/db/sql";
import type { Log } from "@/lib/system/log";

/** Keeps the database as the last release left it, beside its signed head. Without that copy, nothing is migrated. */
export async function copyBeforeUpgrade(
  { database }: Config,
  anchorPath: string | undefined,
  log: Log,
  db: Sql,
): Promise<void> {
  const version = await schemaVersionOf(db);
  if (version === 0) return;
  if (!anchorPath) return log.warn("upgrading the database with no copy, because this host has no data folder");
  const copy = anchorPath.replace(/\.head$/, `.before-upgrade-${version}`);
  const unique = randomUUID();
  const [draft, headDraft] = [`${copy}.${unique}.partial`, `${copy}.${unique}.head`];
  try {
    // The head is read first: read later, it could be ahead of the copy.
    if (existsSync(anchorPath)) copyFileSync(anchorPath, headDraft);
    await snapshot(database, draft);
    // Another instance has migrated meanwhile, after making a copy of its own.
    if ((await schemaVersionOf(db)) !== version) return;
    renameSync(draft, copy);
    if (existsSync(headDraft)) renameSync(headDraft, `${copy}.head`);
    log.warn({ copy }, "upgrading the database: delete this copy of it once you are sure that you will not go back");
  } catch (error) {
    const problem = `The database ${describeLocation(database)} could not be copied to ${copy} (${messageOf(error)})`;
    throw new TripwireError("wrong_state", `${problem}, so it was not upgraded. Make room there, and start again.`);
  } finally {
    for (const path of [draft, headDraft]) rmSync(path, { force: true });
  }
}

/** A command must not change the tables under a server of the release before. */
export async function refuseUpgrade({ database }: Config, db: Sql): Promise<void> {
  if ((await schemaVersionOf(db)) === 0) return;
  const problem = `An older release wrote ${describeLocation(database)}, and may still be running on it.`;
  const fix = "Use that release's command, or stop every instance and start this one, which upgrades it.";
  throw new TripwireError("wrong_state", `${problem} ${fix}`);
}

/** A server runs as well without it, so a failure waits for the next start. */
export function reclaimSpace({ database }: Config, log: Log): void {
  try {
    if (database.kind === "file") makeShrinkable(database.path);
  } catch (error) {
    log.warn({ error: messageOf(error) }, "the database could not be rewritten to give back its free space");
  }
}
