import { rmSync } from "node:fs";
import type { Command } from "commander";
import { environmentIn, FOLDER_ARGUMENT } from "@/lib/cli/settings";
import { hasDatabase } from "@/lib/config/server";
import { report, type ReportOptions } from "@/lib/cli/output";
import { TripwireError } from "@/lib/core/errors";
import { loadConfig } from "@/lib/config/config";
import { withStore } from "@/lib/runtime/store";
import { haltFileIn, resume } from "@/lib/safety/halt";

export function define(command: Command): void {
  command
    .argument(...FOLDER_ARGUMENT)
    .option("--reason <text>", "why, for the ledger")
    .option("--json", "print the result as JSON")
    .action(async (folder: string | undefined, options: ReportOptions & { reason?: string }) => {
      const config = loadConfig(environmentIn(folder));
      if (!hasDatabase(config)) {
        // Opening the store would make a database, and a later halt in this folder would then seem to work.
        rmSync(haltFileIn(config.dataDir), { force: true });
        throw new TripwireError(
          "not_found",
          `No server was resumed: ${config.dataDir} has no database, and now no halt file. Run this in the server's folder.`,
        );
      }
      const wasHalted = await withStore(config, (store) => resume(store, config.operator, options.reason));
      report(
        options,
        { halted: false, wasHalted },
        wasHalted ? "Resumed. Parked payments are being judged again." : "Tripwire was not halted.",
      );
    });
}
