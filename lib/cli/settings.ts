import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { WalletSettings } from "@/lib/adapters/x402/wallet/wallet";
import { readCommandSettings } from "@/lib/config/commands";
import { type Config, inspectConfig } from "@/lib/config/config";
import type { RailsConfig } from "@/lib/config/rails";
import { refuseIfAny } from "@/lib/config/setting";
import { TripwireError } from "@/lib/core/errors";
import { type Environment, readEnvironment } from "@/lib/config/environment";
import { ensureRootSecret, findRootSecret } from "@/lib/runtime/secret";
import { askHidden, isInteractive } from "./prompt";

export const FOLDER_ARGUMENT = ["[folder]", "the server's folder (default: this one)"] as const;

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The settings that a command typed in that folder would see. */
export function environmentIn(folder = "."): Environment {
  if (!isFolder(folder)) throw new TripwireError("not_found", `${folder} is not a folder. Name the server's folder.`);
  return readEnvironment(resolve(folder));
}

/** A part that can be set up before the server is. Only faults in its own settings stop it. */
export function readConfigFor(ownSettings: RegExp): Config {
  const { config, problems } = inspectConfig();
  // A line of .env that cannot be read may be one of them.
  refuseIfAny([...config.environment.problems, ...problems.filter((problem) => ownSettings.test(problem))]);
  return config;
}

export function readWalletSettings(purpose: "read" | "save"): WalletSettings & RailsConfig["x402"] {
  const config = readConfigFor(/^(X402_|TRIPWIRE_SECRET must)/);
  const secret = purpose === "save" ? ensureRootSecret(config) : findRootSecret(config);
  return { ...config.x402, dataDir: config.dataDir, secret };
}

/** From `TRIPWIRE_PASSPHRASE`, the terminal or a pipe. Each is trimmed alike, so one opens what another locked. */
export async function backupPassphrase({ environment }: Config, purpose: "lock" | "open"): Promise<string> {
  const set = readCommandSettings(environment.variables, []).TRIPWIRE_PASSPHRASE;
  if (set) return set;
  const typed = (await askHidden("Backup passphrase")).trim();
  if (typed === "")
    throw new TripwireError(
      "invalid_request",
      "A passphrase is needed. Type it, pipe it in, or set TRIPWIRE_PASSPHRASE.",
    );
  if (purpose === "lock" && isInteractive() && (await askHidden("Once more")).trim() !== typed) {
    throw new TripwireError("invalid_request", "The two passphrases differ. Nothing was written.");
  }
  return typed;
}
