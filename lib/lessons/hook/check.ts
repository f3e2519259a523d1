import { existsSync } from "node:fs";
import { join } from "node:path";
import { builtInLessons } from "@/lib/lessons/built-ins/all";
import { foldersEntered } from "@/lib/lessons/built-ins/shell";
import { inForce, readLessonsQuickly } from "@/lib/lessons/file";
import { textsOf } from "@/lib/lessons/input-text";
import { askInstead, type Firing, matchLessons, type ToolCall } from "@/lib/lessons/match";
import type { HookSettings } from "./settings";

export interface Check {
  /** Strictest first. */
  fired: Firing[];
  /** The ids of lessons that ran out of time. */
  stalled: string[];
  problems: string[];
}

const HALTED: Firing = {
  id: "halted",
  severity: "block",
  lesson: "Tripwire is halted, so no MCP tool may run until its owner resumes it.",
  matched: "",
};

/** The server mirrors a halt in its database into the second file. */
function isHalted({ obeysHalt, dataDir }: HookSettings): boolean {
  return obeysHalt && dataDir !== undefined && ["halt", "halt.mirror"].some((name) => existsSync(join(dataDir, name)));
}

/** What the hook makes of one call. Changes nothing. */
export async function checkCall(call: ToolCall, settings: HookSettings): Promise<Check> {
  const entered = foldersEntered(textsOf(call.input, "command").join("\n"), settings.cwd, settings.userHome);
  const builtIns = builtInLessons({ ...settings, entered });
  const owned = await readLessonsQuickly(settings.lessonsFile, builtIns);
  const { fired, runaway, unchecked } = matchLessons(inForce(builtIns, owned), call);
  const all = [
    ...(call.tool.startsWith("mcp__") && isHalted(settings) ? [HALTED] : []),
    ...fired.filter(({ severity }) => severity !== "remind"),
    // Otherwise padding a command would be a way past a lesson.
    ...askInstead(unchecked, "The input is too long to check against this lesson in time."),
    ...fired.filter(({ severity }) => severity === "remind"),
  ];
  const problems = [
    ...owned.problems.map((problem) => `${settings.lessonsFile}: ${problem}`),
    ...runaway.map(({ id }) => `${id} was skipped: its pattern ran out of time; remove nested repeats such as (a+)+`),
    ...unchecked.map(({ id }) => `${id} ran out of time on this long input`),
  ];
  return { fired: all, stalled: [...runaway, ...unchecked].map(({ id }) => id), problems };
}

export function describeFiring({ id, severity, lesson, source, matched }: Firing): string {
  const line = `⚡ TRIPWIRE [${id}] (${severity}): ${lesson}${source ? ` (source: ${source})` : ""}`;
  return matched ? `${line}\n   matched: ${JSON.stringify(matched)}` : line;
}
