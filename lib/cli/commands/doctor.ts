import type { Command } from "commander";
import { reportChecks, type ReportOptions } from "@/lib/cli/output";
import { inspectConfig } from "@/lib/config/config";
import { checkHealth } from "@/lib/ops/doctor/health";

export function define(command: Command): void {
  command.option("--json", "print the checks as JSON").action(async (options: ReportOptions) => {
    const { config, problems } = inspectConfig();
    reportChecks(options, await checkHealth(config, problems));
  });
}
