import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Config } from "@/lib/config/config";
import { railKeyFiles } from "@/lib/config/rails";
import { TripwireError } from "@/lib/core/errors";
import { isoTime } from "@/lib/core/time";
import { parseInput } from "@/lib/core/validation";
import { isVacant, snapshot, upload } from "@/lib/db/copy";
import { type DatabaseLocation, describeLocation, openDatabase } from "@/lib/db/database";
import { sessions } from "@/lib/db/schema/identity";
import { doubtUnfinishedPayments } from "@/lib/payments/after-restore";
import { doubtOpenInvoices } from "@/lib/payouts/reconcile/after-restore";
import { verifyLedger } from "@/lib/reports/verify";
import { createRuntime } from "@/lib/runtime/runtime";
import { findRootSecret, secretFileIn } from "@/lib/runtime/secret";
import { anchorPathOf } from "@/lib/runtime/store";
import { halt } from "@/lib/safety/halt";
import { systemClock } from "@/lib/system/clock";
import { counted, decryptArchive, type OnProgress } from "./archive";
import { isInUse } from "@/lib/db/local-connection";
import { scratchFor, withScratch } from "./scratch";
import { type Manifest, manifestSchema } from "./manifest";
import { reaching } from "./refusals";

interface Doubts {
  unknownPayments: number;
  escalatedInvoices: number;
  /** What was wrong with the ledger as it was backed up. */
  ledgerProblem?: string;
}

export interface Restored extends Doubts {
  takenAt: string;
  hasWallet: boolean;
  /** Where the files that were in the way are now. */
  keptAside: string[];
}

/** Reads the archive to its end and writes nothing. */
async function authenticate(file: string, passphrase: string, onProgress?: OnProgress): Promise<Manifest> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new TripwireError("not_found", `There is no file ${file}. Check the name.`);
  let first: Uint8Array | undefined;
  for await (const chunk of counted(decryptArchive(file, passphrase), "Checking", onProgress)) first ??= chunk;
  return parseInput(manifestSchema, first && JSON.parse(new TextDecoder().decode(first)), "The backup");
}

const unfit = (why: string): TripwireError => new TripwireError("wrong_state", why);

function requireFit(config: Config, manifest: Manifest): void {
  const { live, rootSecret } = config;
  const unknownKey = Object.keys(manifest.keys).find((key) => !railKeyFiles(config).some(({ name }) => name === key));
  if (unknownKey) {
    throw unfit(`No rail here can take the backup's ${unknownKey}. Upgrade Tripwire.`);
  }
  if (manifest.live !== live) {
    const [held, set] = manifest.live ? ["live", "demo"] : ["demo", "live"];
    throw unfit(
      `The backup holds ${held} data, and these settings are for ${set} mode. Set up .env for ${held} mode first.`,
    );
  }
  if (rootSecret && rootSecret !== manifest.secret) {
    throw unfit(
      "TRIPWIRE_SECRET is not the backup's secret. Unset it, and the backup's own is restored to the data folder.",
    );
  }
}

/** Nothing shows whether an instance still uses a remote database, so one that holds anything is never replaced. */
async function requireFree(database: DatabaseLocation): Promise<void> {
  const name = describeLocation(database);
  if (database.kind === "file" && isInUse(database.path))
    throw unfit(`${name} is open in another process. Stop the server and any worker first.`);
  if (database.kind === "remote" && !(await reaching(database, isVacant(database))))
    throw unfit(`${name} holds data, and a restore replaces no remote database. Point DATABASE_URL at a new one.`);
}

function filesInTheWay(config: Config, manifest: Manifest): string[] {
  const { database } = config;
  const changesSecret = findRootSecret(config) !== manifest.secret;
  return [
    ...(database.kind === "file" ? ["", "-wal", "-shm"].map((suffix) => database.path + suffix) : []),
    ...[anchorPathOf(config) ?? []].flat(),
    ...(changesSecret ? [secretFileIn(config.dataDir)] : []),
    // The old secret may be what locks the old wallet, so they leave together.
    ...railKeyFiles(config).flatMap(({ name }) =>
      changesSecret || manifest.keys[name] ? join(config.dataDir, name) : [],
    ),
  ].filter((path) => existsSync(path));
}

/** Halts the unpacked copy and doubts all that was unfinished, before any server can see it. */
async function quarantine(staged: Config, takenAt: string): Promise<Doubts> {
  // Migrated here, because the backup itself is the copy that an upgrade would make.
  await (await openDatabase(staged.database, systemClock)).close();
  const runtime = await createRuntime({ ...staged, logLevel: "warn" });
  const { operator: actor } = staged;
  try {
    const { problem: ledgerProblem } = await verifyLedger(runtime);
    await halt(runtime, actor, `restored from a backup taken at ${takenAt}`);
    return await runtime.db.write(async (tx) => {
      const unknownPayments = await doubtUnfinishedPayments({ engine: runtime, tx }, actor);
      const doubts = { unknownPayments, escalatedInvoices: await doubtOpenInvoices(tx, runtime, actor), ledgerProblem };
      // A browser that was signed out after the snapshot must stay so.
      await tx.sql.delete(sessions);
      await runtime.ledger.note(tx, { type: "backup.restored", actor, data: { takenAt, ...doubts } });
      return doubts;
    });
  } finally {
    await runtime.close();
  }
}

function moveAside(paths: string[]): string[] {
  const name = `before-restore-${isoTime(systemClock.now()).replaceAll(":", "")}`;
  return paths
    .filter((path) => existsSync(path))
    .map((path) => {
      const aside = join(dirname(path), name, basename(path));
      mkdirSync(dirname(aside), { recursive: true, mode: 0o700 });
      renameSync(path, aside);
      return aside;
    });
}

const PRIVATE = { flag: "wx", mode: 0o600, flush: true };

export async function restoreBackup(
  config: Config,
  file: string,
  passphrase: string,
  { force = false, onProgress }: { force?: boolean; onProgress?: OnProgress } = {},
): Promise<Restored> {
  const { database } = config;
  const manifest = await authenticate(file, passphrase, onProgress);
  const { secret, keys, anchor } = manifest;
  const keyNames = Object.keys(keys);
  requireFit(config, manifest);
  await requireFree(database);
  const inTheWay = filesInTheWay(config, manifest);
  if (inTheWay.length > 0 && !force) {
    throw unfit(`A restore would replace ${inTheWay.join(", ")}. Add --force to have that moved aside.`);
  }

  mkdirSync(config.dataDir, { recursive: true, mode: 0o700 });
  const dataDir = scratchFor(config, "restore");
  const [path, ready] = [join(dataDir, "unpacked.db"), join(dataDir, "ready.db")];
  return withScratch([dataDir], async () => {
    const chunks = decryptArchive(file, passphrase);
    await chunks.next();
    await writeFile(path, counted(chunks, "Unpacking", onProgress), { mode: 0o600 });
    if (anchor) writeFileSync(`${path}.head`, anchor, PRIVATE);
    for (const { name, write } of railKeyFiles(config)) if (keys[name]) await write(keys[name], { dataDir, secret });
    const takenAt = isoTime(manifest.takenAt);
    const unpacked = { kind: "file", path } as const;
    const apart = { dataDir, database: unpacked, rootSecret: secret, policyFile: undefined, background: false };
    const doubts = await quarantine({ ...config, ...apart }, takenAt);
    await snapshot(unpacked, ready);

    await requireFree(database);
    const keptAside: string[] = [];
    // The anchor goes first and the database last: after a crash in between, a live server refuses to start empty.
    const placeFiles = (): void => {
      keptAside.push(...moveAside(filesInTheWay(config, manifest)));
      const anchorPath = anchorPathOf(config);
      if (anchorPath) renameSync(`${path}.head`, anchorPath);
      if (findRootSecret(config) === undefined) writeFileSync(secretFileIn(config.dataDir), `${secret}\n`, PRIVATE);
      for (const name of keyNames)
        writeFileSync(join(config.dataDir, name), readFileSync(join(dataDir, name)), PRIVATE);
    };
    if (database.kind === "remote") await reaching(database, upload(ready, database, placeFiles));
    else {
      placeFiles();
      renameSync(ready, database.path);
    }
    return { takenAt, ...doubts, hasWallet: keyNames.length > 0, keptAside };
  });
}
