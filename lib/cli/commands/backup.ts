import { resolve } from "node:path";
import type { Command } from "commander";
import { backupPassphrase } from "@/lib/cli/backup-passphrase";
import { progress, report, type ReportOptions } from "@/lib/cli/output";
import { loadConfig } from "@/lib/config/config";
import { writeBackup } from "@/lib/ops/backup/backup";

export function define(command: Command): void {
  command
    .argument("<file>", "where to write it, such as tripwire.backup")
    .option("--json", "print the result as JSON")
    .action(async (file: string, options: ReportOptions) => {
      const config = loadConfig();
      const passphrase = await backupPassphrase(config, "lock");
      const line = progress();
      const backup = await writeBackup(config, resolve(file), passphrase, line.update).finally(line.done);
      report(options, backup, () =>
        [
          `Wrote ${backup.file}: the database${backup.hasWallet ? ", the wallet" : ""} and the root secret.`,
          "Keep it off this machine, and its passphrase somewhere else. It does not hold .env or the policy file.",
        ].join("\n"),
      );
    });
}
