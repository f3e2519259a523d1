import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { environmentIn, isFolder } from "@/lib/cli/settings";
import { hasDatabase } from "@/lib/config/server";
import { report, type ReportOptions } from "@/lib/cli/output";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { type Config, inspectConfig } from "@/lib/config/config";
import { describeLocation } from "@/lib/db/database";
import { anchorPathOf, withStore } from "@/lib/runtime/store";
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
  if (!hasDatabase(config)) throw new Error(`There is no database at ${describeLocation(config.database)}.`);
  return withStore(config, (store) => halt(store, config.operator, reason));
}

/** A server whose database was moved, or whose mode a broken setting hides, still leaves these behind. */
function hasRunHere(config: Config): boolean {
  const traces = ["secret", "demo.db", "live.db"].map((name) => join(config.dataDir, name));
  return hasDatabase(config) || [...traces, anchorPathOf(config)].some((path) => path && existsSync(path));
}

/** An unquoted reason may begin with a path too, so that names the folder only if it is this one or a server's. */
function isServerFolder(word: string): boolean {
  if (!/^\.\.?$|[/\\]/.test(word) || !isFolder(word)) return false;
  return word === "." || hasRunHere(inspectConfig(environmentIn(word)).config);
}

export function define(command: Command): void {
  command
    .usage("[options] [folder] [reason...]")
    .argument("[reason...]", "the same as --reason, after the path of the server's folder if it is not this one")
    .option("--reason <text>", "why, for the banner and the ledger")
    .option("--json", "print the result as JSON")
    .action(async (words: string[], options: ReportOptions & { reason?: string }) => {
      const folder = isServerFolder(words[0] ?? "") ? words.shift() : undefined;
      const reason = [options.reason, ...words].filter(Boolean).join(" ") || undefined;
      // A mistake in the settings must not stand between the owner and the stop button.
      const { config, problems } = inspectConfig(environmentIn(folder));
      const file = haltFileIn(config.dataDir);
      // The file comes first: it needs no lock, so it works when the server is wedged.
      const fileFault = await attempt(() => writeHaltFile(file, reason));
      if (!hasRunHere(config)) {
        const fix = "Run this in the server's folder, or give its path or its TRIPWIRE_DATA_DIR.";
        const left = fileFault ?? `A server started here would obey ${file}.`;
        throw new TripwireError(
          "not_found",
          [`NOT HALTED: no Tripwire has used ${config.dataDir}. ${fix}`, ...problems, left].join("\n"),
        );
      }
      const databaseFault = await attempt(() => haltDatabase(config, reason));
      if (databaseFault && fileFault)
        throw new TripwireError("unavailable", `NOT HALTED. Stop the server by hand.\n${fileFault}\n${databaseFault}`);
      // On a shared database, other machines hear of a halt only through it.
      if (databaseFault && config.database.kind === "remote") process.exitCode = 1;
      report(
        options,
        { halted: true, file: fileFault ? null : file, database: !databaseFault },
        databaseFault
          ? `Halted whatever uses ${config.dataDir}, by its halt file alone. ${databaseFault}`
          : "Halted. No payment, transfer or paid check will start. To lift it, run: tripwire resume",
      );
    });
}
