import type { WalletSettings } from "@/lib/adapters/x402/wallet/wallet";
import { TripwireError } from "@/lib/core/errors";
import { inspectConfig } from "@/lib/config/config";
import type { RailsConfig } from "@/lib/config/rails";
import { ensureRootSecret, findRootSecret } from "@/lib/runtime/secret";

const CONCERNS_WALLET = /^(X402_|TRIPWIRE_SECRET must)/;

/** The wallet can be set up before the server is, so only faults in its own settings stop it. */
export function readWalletSettings(purpose: "read" | "save"): WalletSettings & RailsConfig["x402"] {
  const { config, problems } = inspectConfig();
  // A line of .env that cannot be read may be the passphrase.
  const faults = [...config.environment.problems, ...problems.filter((problem) => CONCERNS_WALLET.test(problem))];
  if (faults.length > 0) throw new TripwireError("invalid_request", faults.join("\n"));
  const secret = purpose === "save" ? ensureRootSecret(config) : findRootSecret(config);
  return { ...config.x402, dataDir: config.dataDir, secret };
}
