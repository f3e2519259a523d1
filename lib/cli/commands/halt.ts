import { existsSync } from "node:fs";
import type { Command } from "commander";
import { report, type ReportOptions } from "@/lib/cli/output";
import { messageOf, TripwireError } from "@/lib/common/errors";
import { type Config, inspectConfig } from "@/lib/config/config";
import { withStore } from "@/lib/runtime/store";
import { halt, haltFileIn, writeHaltFile } from "@/lib/safety/halt";

/** Each half is tried whatever became of the other. Returns what went wrong. */
async function attempt(work: () => unknown): Promise<string | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function haltDatabase(config: Config, reason: string | undefined): Promise<void> {
  if (config.database.kind === "file" && !existsSync(config.database.path)) {
    throw new Error(`There is no database at ${config.database.path}. If Tripwire runs from another folder, run this there.`);
  }
  return withStore(config, (store) => halt(store, config.operator, reason));
}

export function define(command: Command): void {
  command
    .option("--reason <text>", "why, for the banner and the ledger")
    .option("--json", "print the result as JSON")
    .action(async (options: ReportOptions & { reason?: string }) => {
      // A mistake in the settings must not stand between the owner and the stop button.
      const { config } = inspectConfig();
      const file = haltFileIn(config.dataDir);
      // The file comes first: it needs no lock, so it works when the server is wedged.
      const fileFault = await attempt(() => writeHaltFile(file, options.reason));
      const databaseFault = await attempt(() => haltDatabase(config, options.reason));
      if (databaseFault && fileFault) throw new TripwireError("unavailable", `NOT HALTED. Stop the server by hand.\n${fileFault}\n${databaseFault}`);
      // On a shared database, other machines hear of a halt only through it.
      if (databaseFault && config.database.kind === "remote") process.exitCode = 1;
      report(options, { halted: true, file: fileFault ? null : file, database: !databaseFault }, () =>
        databaseFault
          ? `Halted whatever uses ${config.dataDir}, by its halt file alone. ${databaseFault}`
          : "Halted. No payment, transfer or paid check will start. To lift it, run: tripwire resume",
      );
    });
}
