import { resolve } from "node:path";
import type { Command } from "commander";
import { type Lines, report, type ReportOptions, withProgress } from "@/lib/cli/output";
import { backupPassphrase } from "@/lib/cli/settings";
import { refuseIfAny } from "@/lib/config/setting";
import { type Config, inspectConfig } from "@/lib/config/config";
import { restoreBackup, type Restored } from "@/lib/ops/backup/restore";

function describe(restored: Restored, { x402 }: Config): Lines {
  const lock = x402.walletPassphrase ? "TRIPWIRE_WALLET_PASSPHRASE as it is set now" : "the root secret";
  return [
    `Restored the backup of ${restored.takenAt}. Tripwire is halted.`,
    `Payments marked unknown: ${restored.unknownPayments}. Invoices handed to you: ${restored.escalatedInvoices}.`,
    restored.hasWallet && `The wallet is locked with ${lock}.`,
    restored.ledgerProblem && `Warning: the ledger in the backup does not verify. ${restored.ledgerProblem}`,
    ...restored.keptAside.map((path) => `Kept ${path}`),
    "Payments made and keys revoked since the backup are not in it. Check the wallet, the bank and the Agents page, then run: tripwire resume",
  ];
}

export function define(command: Command): void {
  command
    .argument("<file>", "a file that `tripwire backup` wrote")
    .option("--force", "move the present database, secret and wallet aside")
    .option("--json", "print the result as JSON")
    .action(async (file: string, options: ReportOptions & { force?: boolean }) => {
      const { config, problems } = inspectConfig();
      // The backup brings its own policy.
      refuseIfAny(problems.filter((problem) => !problem.startsWith("POLICY_FILE")));
      const passphrase = await backupPassphrase(config, "open");
      const restored = await withProgress((onProgress) =>
        restoreBackup(config, resolve(file), passphrase, { force: options.force, onProgress }),
      );
      report(options, restored, describe(restored, config));
    });
}
