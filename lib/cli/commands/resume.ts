import type { Command } from "commander";
import { report, type ReportOptions } from "@/lib/cli/output";
import { loadConfig } from "@/lib/config/config";
import { withStore } from "@/lib/runtime/store";
import { resume } from "@/lib/safety/halt";

export function define(command: Command): void {
  command
    .option("--reason <text>", "why, for the ledger")
    .option("--json", "print the result as JSON")
    .action(async (options: ReportOptions & { reason?: string }) => {
      const config = loadConfig();
      const wasHalted = await withStore(config, (store) => resume(store, config.operator, options.reason));
      report(options, { halted: false, wasHalted }, () => (wasHalted ? "Resumed. Parked payments are being judged again." : "Tripwire was not halted."));
    });
}
