import { TripwireError } from "@/lib/core/errors";
import { readCommandSettings } from "@/lib/config/commands";
import type { Config } from "@/lib/config/config";
import { askHidden, isInteractive } from "./prompt";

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
