import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { TripwireError } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/json";
import type { Clock } from "@/lib/core/time";
import type { Config } from "@/lib/config/config";
import { type Database, describeLocation, openDatabase } from "@/lib/db/database";
import { isInUse } from "@/lib/db/local-connection";
import { meta } from "@/lib/db/schema/ledger";
import { Anchor } from "@/lib/ledger/anchor";
import { Ledger, readHead } from "@/lib/ledger/ledger";
import { type Haltable, haltFileIn } from "@/lib/safety/halt";
import { secretHider } from "@/lib/screening/redact";
import { systemClock } from "@/lib/system/clock";
import { deriveKey } from "@/lib/system/keys";
import { createLog } from "@/lib/system/log";
import { ensureRootSecret, secretFileIn } from "./secret";
import { copyBeforeUpgrade, refuseUpgrade } from "./upgrade";

/** The database with its keys, and no adapters: all that a command like `halt` or `ledger verify` needs. */
export interface OpenStore extends Haltable {
  config: Config;
  /** The root secret, for `deriveKey`. */
  secret: string;
  hideSecrets(text: string): string;
}

/** Where the ledger's signed head is kept. Undefined on a host with no disk of its own. */
export function anchorPathOf({ database, dataDir }: Config): string | undefined {
  if (database.kind === "file") return `${database.path}.head`;
  return existsSync(dataDir)
    ? join(/* turbopackIgnore: true */ dataDir, `${sha256(database.url).slice(0, 12)}.head`)
    : undefined;
}

/** A new, empty database would forget what has been spent and which request keys were used. */
function refuseVanishedDatabase(config: Config, anchorPath: string | undefined): void {
  const { database, live } = config;
  if (database.kind !== "file" || existsSync(database.path) || !anchorPath || !existsSync(anchorPath)) return;
  if (!live) return rmSync(anchorPath);
  const fix = `Put it back or restore a backup. To start again from nothing, delete ${anchorPath}.`;
  throw new TripwireError("unavailable", `The database ${database.path} is gone, though it has been used. ${fix}`);
}

/** So would one that was emptied where it stood, on a disk or on a server. */
async function refuseEmptiedDatabase(db: Database, config: Config, anchorPath: string | undefined): Promise<void> {
  if (!config.live || !anchorPath || !existsSync(anchorPath) || (await readHead(db.read)).seq > 0) return;
  const problem = `The database ${describeLocation(config.database)} is empty, though it has been used.`;
  throw new TripwireError("unavailable", `${problem} Restore it. To start again from nothing, delete ${anchorPath}.`);
}

/** The first start writes down the mode and the secret's fingerprint, and later ones must match both. */
async function claim(db: Database, config: Config, secret: string): Promise<void> {
  const mine = { mode: config.live ? "live" : "demo", secret: deriveKey(secret, "fingerprint").toString("hex") };
  const rows = await db.write(async (tx) => {
    await tx.sql
      .insert(meta)
      .values(Object.entries(mine).map(([name, value]) => ({ name, value })))
      .onConflictDoNothing();
    return tx.sql.select().from(meta);
  });
  const stored = Object.fromEntries(rows.map(({ name, value }) => [name, value]));
  const name = describeLocation(config.database);
  if (stored.mode !== mine.mode) {
    const problem = `${name} holds ${stored.mode} data, and these settings are for ${mine.mode} mode.`;
    throw new TripwireError("unavailable", `${problem} Point DATABASE_URL at a database of its own.`);
  }
  if (stored.secret !== mine.secret) {
    const fix = `Put back the TRIPWIRE_SECRET or the ${secretFileIn(config.dataDir)} it was made with.`;
    throw new TripwireError("unavailable", `${name} was written with another secret. ${fix}`);
  }
}

export async function openStore(config: Config, clock: Clock = systemClock, mayUpgrade = true): Promise<OpenStore> {
  const anchorPath = anchorPathOf(config);
  refuseVanishedDatabase(config, anchorPath);
  const db = await openDatabase(config.database, clock, (read) =>
    mayUpgrade
      ? copyBeforeUpgrade(config, anchorPath, createLog(config.logLevel, secretHider(config.secrets)), read)
      : refuseUpgrade(config, read),
  );
  try {
    await refuseEmptiedDatabase(db, config, anchorPath);
    const secret = ensureRootSecret(config);
    await claim(db, config, secret);
    const hideSecrets = secretHider([...config.secrets, secret]);
    const ledger = new Ledger(deriveKey(secret, "ledger"));
    const anchor = anchorPath === undefined ? undefined : new Anchor(anchorPath, ledger.key);
    const log = createLog(config.logLevel, hideSecrets);
    return { config, secret, hideSecrets, db, ledger, anchor, clock, log, haltFile: haltFileIn(config.dataDir) };
  } catch (error) {
    await db.close();
    throw error;
  }
}

export async function closeStore({ db, anchor }: OpenStore): Promise<void> {
  await anchor?.advance(db.read).catch(() => undefined);
  await db.close();
}

/** Runs a command's work on the store, and closes it whatever happens. */
export async function withStore<Result>(config: Config, work: (store: OpenStore) => Promise<Result>): Promise<Result> {
  const { database } = config;
  const store = await openStore(config, systemClock, database.kind === "file" && !isInUse(database.path));
  try {
    return await work(store);
  } finally {
    await closeStore(store);
  }
}
