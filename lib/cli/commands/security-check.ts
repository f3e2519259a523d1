import type { Command } from "commander";
import { environmentIn, FOLDER_ARGUMENT } from "@/lib/cli/settings";
import { reportChecks, type ReportOptions, warn } from "@/lib/cli/output";
import { inspectConfig } from "@/lib/config/config";
import { checkSecurity } from "@/lib/ops/security/check";
import { harden } from "@/lib/ops/security/files";

export function define(command: Command): void {
  command
    .argument(...FOLDER_ARGUMENT)
    .option("--harden", "first tighten file permissions and complete .gitignore")
    .option("--json", "print the result as JSON")
    .action(async (folder: string | undefined, options: ReportOptions & { harden?: boolean }) => {
      const { config, problems } = inspectConfig(environmentIn(folder));
      if (options.harden) for (const change of harden(config)) warn(change);
      reportChecks(options, await checkSecurity(config, problems));
    });
}
