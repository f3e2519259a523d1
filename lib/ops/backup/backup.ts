import { createReadStream, existsSync, readFileSync, renameSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Config } from "@/lib/config/config";
import { railKeyFiles } from "@/lib/config/rails";
import { TripwireError } from "@/lib/core/errors";
import { flushToDisk, isVacant, snapshot } from "@/lib/db/copy";
import { describeLocation } from "@/lib/db/database";
import { type OpenStore, withStore } from "@/lib/runtime/store";
import { counted, encryptArchive, type OnProgress } from "./archive";
import { scratchFor, withScratch } from "./scratch";
import { BACKUPS, type Manifest } from "./manifest";
import { reaching } from "./refusals";

const MIN_PASSPHRASE_LENGTH = 12;

export interface Backup {
  file: string;
  bytes: number;
  hasWallet: boolean;
}

async function manifestOf({ config, secret, anchor, clock }: OpenStore): Promise<Manifest> {
  const { live, dataDir } = config;
  const keys: Manifest["keys"] = {};
  for (const { name, read } of railKeyFiles(config)) {
    if (existsSync(join(dataDir, name))) keys[name] = await read({ dataDir, secret });
  }
  const anchored = anchor && existsSync(anchor.path) ? readFileSync(anchor.path, "utf8") : undefined;
  return { takenAt: clock.now(), live, secret, keys, anchor: anchored };
}

async function writeArchive(
  manifest: Manifest,
  config: Config,
  file: string,
  passphrase: string,
  onProgress?: OnProgress,
): Promise<void> {
  const { database } = config;
  const scratch = scratchFor(config, "backup");
  const [copy, draft] = [join(scratch, "snapshot.db"), `${file}.${process.pid}.partial`];
  await withScratch([scratch, draft], async () => {
    const copying = snapshot(database, copy);
    await (database.kind === "remote" ? reaching(database, copying) : copying);
    const chunks = counted(createReadStream(copy), "Encrypting", onProgress);
    await writeFile(draft, await encryptArchive(manifest, chunks, passphrase), { flag: "wx", mode: 0o600 });
    flushToDisk(draft);
    renameSync(draft, file);
  });
}

/** Safe while the server runs. `file` appears only once it is whole. */
export async function writeBackup(
  config: Config,
  file: string,
  passphrase: string,
  onProgress?: OnProgress,
): Promise<Backup> {
  const { database } = config;
  if (database.kind === "file" && !existsSync(database.path))
    throw new TripwireError("not_found", `There is no database at ${database.path}. Run this in the server's folder.`);
  if (existsSync(file)) throw new TripwireError("wrong_state", `${file} exists already. Give the backup a new name.`);
  if (!existsSync(dirname(file)))
    throw new TripwireError("not_found", `There is no folder ${dirname(file)}. Make it first.`);
  if (passphrase.length < MIN_PASSPHRASE_LENGTH) {
    throw new TripwireError("invalid_request", `The passphrase must be at least ${MIN_PASSPHRASE_LENGTH} characters.`);
  }
  if (database.kind === "remote" && (await reaching(database, isVacant(database))))
    throw new TripwireError("not_found", `The database ${describeLocation(database)} is empty. Check DATABASE_URL.`);
  return withStore(config, async (store) => {
    // The anchor is read first: read later, it could be ahead of the snapshot.
    const manifest = await manifestOf(store);
    await writeArchive(manifest, config, file, passphrase, onProgress);
    const written = { bytes: statSync(file).size, hasWallet: Object.keys(manifest.keys).length > 0 };
    await store.db.write((tx) =>
      store.ledger.note(tx, { type: "backup.written", actor: config.operator, topic: BACKUPS, data: written }),
    );
    return { file, ...written };
  });
}
