import { resolve } from "node:path";
import type { Command } from "commander";
import { report, type ReportOptions, withProgress } from "@/lib/cli/output";
import { backupPassphrase } from "@/lib/cli/settings";
import { loadConfig } from "@/lib/config/config";
import { writeBackup } from "@/lib/ops/backup/backup";

export function define(command: Command): void {
  command
    .argument("<file>", "where to write it, such as tripwire.backup")
    .option("--json", "print the result as JSON")
    .action(async (file: string, options: ReportOptions) => {
      const config = loadConfig();
      const passphrase = await backupPassphrase(config, "lock");
      const backup = await withProgress((show) => writeBackup(config, resolve(file), passphrase, show));
      report(options, backup, [
        `Wrote ${backup.file}: the database${backup.hasWallet ? ", the wallet" : ""} and the root secret.`,
        "Keep it off this machine, and its passphrase somewhere else. It does not hold .env or the policy file.",
      ]);
    });
}
