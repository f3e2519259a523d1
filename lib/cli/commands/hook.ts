import { resolve } from "node:path";
import type { Command } from "commander";
import { report, reporting, type ReportOptions } from "@/lib/cli/output";
import { inspectConfig } from "@/lib/config/config";
import { readEnvironment } from "@/lib/config/environment";
import { claudeFolder, hookSettings, serverLessonsFile } from "@/lib/config/lessons";
import { installHooks, uninstallHooks } from "@/lib/lessons/hook/install";
import { readEvent } from "@/lib/lessons/hook/protocol";
import { runHook } from "@/lib/lessons/hook/run";
import { warningFor } from "@/lib/lessons/hook/scan";
import type { HookOptions } from "@/lib/lessons/hook/settings";
import { readStandardInput, writeLine } from "@/lib/lessons/hook/stdio";
import { packagePath } from "@/lib/system/package-path";

interface InstallOptions extends HookOptions, ReportOptions {
  project?: boolean | string;
  scan?: boolean;
}

function settingsFileFor({ project }: InstallOptions): string {
  const folder = project ? resolve(project === true ? "." : project, ".claude") : claudeFolder(readEnvironment());
  return resolve(folder, "settings.json");
}

/** The hook will run in the agent's folder, so every place is written out in full. */
function placesFor(given: InstallOptions): HookOptions {
  const { home = process.cwd(), dataDir, policyFile, lessonsFile } = hookSettings(given, {});
  const { config } = inspectConfig(readEnvironment(home));
  return {
    home,
    dataDir: dataDir ?? config.dataDir,
    policy: policyFile ?? (config.policyFile && resolve(home, config.policyFile)),
    lessons: given.lessons ? lessonsFile : serverLessonsFile(config.environment),
    server: given.server ?? config.environment.variables.TRIPWIRE_URL ?? config.publicUrl,
    halt: given.halt,
  };
}

function install(given: InstallOptions): void {
  const file = settingsFileFor(given);
  const options = placesFor(given);
  const program = [process.execPath, packagePath("bin", "tripwire.js")];
  const changed = installHooks(file, { program, options, scan: given.scan ?? false });
  report(given, { file, changed }, [
    changed ? `Installed the hook in ${file}. Restart Claude Code to load it.` : `${file} already has this hook.`,
    `It guards the Tripwire in ${options.home}, with its data in ${options.dataDir}. If yours is elsewhere, repeat with --home.`,
    `To undo: tripwire hook uninstall${given.project ? ` --project "${resolve(file, "../..")}"` : ""}`,
  ]);
}

function uninstall(given: InstallOptions): void {
  const file = settingsFileFor(given);
  const changed = uninstallHooks(file);
  report(given, { file, changed }, changed ? `Removed the hook from ${file}.` : `${file} has no Tripwire hook.`);
}

function scan(): void {
  const warning = warningFor(readEvent(readStandardInput()));
  if (warning) writeLine("out", JSON.stringify(warning));
}

export function define(command: Command): void {
  command
    .description("Answer a Claude Code PreToolUse event on standard input, or install the hook")
    .option("--lessons <file>", "your lessons (default: TRIPWIRE_LESSONS, or ~/.claude/tripwires.json)")
    .option("--home <folder>", "the folder with Tripwire's .env (install: this folder)")
    .option("--data-dir <folder>", "Tripwire's data folder")
    .option("--policy <file>", "Tripwire's policy file")
    .option("--server <url>", "Tripwire's address")
    .option("--halt", "refuse MCP tool calls while Tripwire is halted")
    .configureHelp({ showGlobalOptions: true })
    .action((options: HookOptions) => runHook(hookSettings(options)));

  const editing = (name: string, description: string, action: (options: InstallOptions) => void): Command =>
    reporting(command, name, description)
      .option("--project [folder]", "use a project's .claude/settings.json, not your own")
      .action((_options, self: Command) => action(self.optsWithGlobals()));
  editing("install", "Add the hook to Claude Code's settings", install).option(
    "--scan",
    "also screen MCP and web results for injected instructions",
  );
  editing("uninstall", "Take the hook out of Claude Code's settings", uninstall);
  command.command("scan").description("Answer a PostToolUse event on standard input").action(scan);
}
