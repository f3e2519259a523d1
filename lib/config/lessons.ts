// The hook loads this before every tool call, so it reads its three variables without zod.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { HookOptions, HookSettings } from "@/lib/lessons/hook/settings";
import type { Environment, Variables } from "./environment";

/** A settings file is not read by a shell, so nothing else would expand its `~`. */
function pathFrom(cwd: string, written: string | undefined): string | undefined {
  const path = written?.trim().replace(/^~(?=$|[/\\])/, homedir);
  return path ? resolve(/* turbopackIgnore: true */ cwd, path) : undefined;
}

/** A server reads the owner's file only when it is named: its user's home folder may be anyone's. */
export function serverLessonsFile({ cwd, variables }: Environment): string | undefined {
  return pathFrom(cwd, variables.TRIPWIRE_LESSONS);
}

export function claudeFolder({ cwd, variables }: Environment): string {
  return pathFrom(cwd, variables.CLAUDE_CONFIG_DIR) ?? join(/* turbopackIgnore: true */ homedir(), ".claude");
}

/** Options win over variables. No `.env` is read: the hook runs in the agent's folder, where the agent could write one. */
export function hookSettings(
  options: HookOptions,
  variables: Variables = process.env,
  cwd = process.cwd(),
): HookSettings {
  const dataDirFromVariable = pathFrom(cwd, variables.TRIPWIRE_DATA_DIR);
  return {
    cwd,
    userHome: homedir(),
    lessonsFile:
      pathFrom(cwd, options.lessons ?? variables.TRIPWIRE_LESSONS) ??
      join(/* turbopackIgnore: true */ homedir(), ".claude", "tripwires.json"),
    home: pathFrom(cwd, options.home),
    dataDir: pathFrom(cwd, options.dataDir) ?? dataDirFromVariable,
    policyFile: pathFrom(cwd, options.policy),
    server: (options.server ?? variables.TRIPWIRE_URL)?.replace(/^https?:\/\/|\/+$/g, ""),
    // The plugin takes no options, so there the variable alone asks for this.
    obeysHalt: options.halt ?? (options.dataDir === undefined && dataDirFromVariable !== undefined),
  };
}
