import type { Command } from "commander";
import { reportChecks, type ReportOptions, warn } from "@/lib/cli/output";
import { inspectConfig } from "@/lib/config/config";
import { checkSecurity } from "@/lib/runtime/security/check";
import { harden } from "@/lib/runtime/security/files";

export function define(command: Command): void {
  command
    .option("--harden", "first tighten file permissions and complete .gitignore")
    .option("--json", "print the result as JSON")
    .action(async (options: ReportOptions & { harden?: boolean }) => {
      const { config, problems } = inspectConfig();
      if (options.harden) for (const change of harden(config)) warn(change);
      reportChecks(options, await checkSecurity(config, problems));
    });
}
