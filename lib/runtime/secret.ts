import { randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TripwireError } from "@/lib/core/errors";
import type { Config } from "@/lib/config/config";

type SecretSource = Pick<Config, "rootSecret" | "dataDir">;

export function secretFileIn(dataDir: string): string {
  return join(/* turbopackIgnore: true */ dataDir, "secret");
}

/** The root of the cookie, ledger and approval keys, or undefined before the first start. Changes nothing. */
export function findRootSecret({ rootSecret, dataDir }: SecretSource): string | undefined {
  const path = secretFileIn(dataDir);
  return rootSecret ?? (existsSync(path) ? readFileSync(path, "utf8").trim() : undefined);
}

function generateSecret(dataDir: string): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const draft = `${secretFileIn(dataDir)}.${process.pid}.tmp`;
  writeFileSync(draft, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
  try {
    // A link fails if the file exists, so two first starts agree on one secret and neither reads half of it.
    linkSync(draft, secretFileIn(dataDir));
  } catch (error) {
    if (!existsSync(secretFileIn(dataDir))) throw error;
  } finally {
    rmSync(draft);
  }
}

export function ensureRootSecret(source: SecretSource): string {
  if (findRootSecret(source) === undefined) generateSecret(source.dataDir);
  const secret = findRootSecret(source);
  if (secret) return secret;
  throw new TripwireError(
    "unavailable",
    `${secretFileIn(source.dataDir)} is empty. Restore it from a backup, or set TRIPWIRE_SECRET.`,
  );
}
