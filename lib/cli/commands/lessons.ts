import { existsSync } from "node:fs";
import type { Command } from "commander";
import { z } from "zod";
import { report, type ReportOptions, table } from "@/lib/cli/output";
import { TripwireError } from "@/lib/core/errors";
import { isoTimeOrNull } from "@/lib/core/time";
import { readEnvironment } from "@/lib/config/environment";
import { hookSettings } from "@/lib/config/lessons";
import { ADVICE } from "@/lib/lessons/advice";
import { builtInLessons } from "@/lib/lessons/built-ins/all";
import { readLessonsFile } from "@/lib/lessons/file";
import { readEntriesClosely } from "@/lib/lessons/file-entries";
import { checkCall, describeFiring } from "@/lib/lessons/hook/check";
import { type HookListing, listHookLessons } from "@/lib/lessons/hook/listing";
import type { HookOptions, HookSettings } from "@/lib/lessons/hook/settings";
import { forListing } from "@/lib/lessons/lesson";
import { systemClock } from "@/lib/system/clock";
import { parseJsonText } from "@/lib/system/json-file";

interface Options extends HookOptions, ReportOptions {
  tool?: string;
}

const LESSON_WIDTH = 60;
/** The field that plain text stands for. */
const MAIN_FIELDS: [tool: RegExp, field: string][] = [
  [/^(Read|Write|Edit|MultiEdit)$/i, "file_path"],
  [/fetch|navigate/i, "url"],
  [/tripwire_pay$/i, "payee"],
];

const settingsFor = (options: Options): HookSettings => hookSettings(options, readEnvironment().variables);
const section = (title: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : ["", title, ...lines.map((line) => `  ${line}`)];

function describeListing({ file, lessons, switchedOff, problems }: HookListing): string {
  const rows = lessons.map(({ id, severity, origin, fired, lastFiredAt, lesson }) => [
    id,
    severity,
    origin,
    String(fired),
    isoTimeOrNull(lastFiredAt)?.slice(0, 16).replace("T", " ") ?? "never",
    (lesson.length > LESSON_WIDTH ? `${lesson.slice(0, LESSON_WIDTH - 1)}…` : lesson).replace(/\s/g, " "),
  ]);
  return [
    table([["Id", "Severity", "From", "Fired", "Last (UTC)", "Lesson"], ...rows]),
    "",
    existsSync(file) ? `Your lessons are in ${file}.` : `Add your own in ${file}, which does not exist yet.`,
    ...section("Switched off:", switchedOff),
    ...section(
      "Worth a look:",
      lessons.flatMap(({ id, advice }) => (advice ? `${id}: ${ADVICE[advice]}` : [])),
    ),
    ...section("Broken:", problems),
  ].join("\n");
}

function list(options: Options): void {
  const listing = listHookLessons(settingsFor(options), systemClock.now());
  const lessons = listing.lessons.map((lesson) => ({
    ...lesson,
    lastFiredAt: isoTimeOrNull(lesson.lastFiredAt),
    stalledAt: isoTimeOrNull(lesson.stalledAt),
  }));
  report(options, { ...listing, lessons }, describeListing(listing));
}

function check(file: string | undefined, options: Options): void {
  const settings = settingsFor({ ...options, lessons: file ?? options.lessons });
  const path = settings.lessonsFile;
  if (!existsSync(path)) throw new TripwireError("not_found", `There is no file at ${path}. Check the path.`);
  const { lessons, switchedOff, problems } = readLessonsFile(path, builtInLessons(settings), readEntriesClosely);
  report(options, { ok: problems.length === 0, lessons: lessons.map(forListing), switchedOff, problems }, [
    `${lessons.length} in force, ${switchedOff.length} switched off.`,
    ...section(`Broken in ${path}:`, problems),
  ]);
  if (problems.length > 0) process.exitCode = 1;
}

function inputFor(tool: string, text: string): unknown {
  if (/^\s*\{\s*"/.test(text)) return parseJsonText(text, z.record(z.string(), z.unknown()), "The input");
  return { [MAIN_FIELDS.find(([tools]) => tools.test(tool))?.[1] ?? "command"]: text };
}

async function tryCall(text: string, options: Options): Promise<void> {
  const { tool = "Bash" } = options;
  const { fired, problems } = await checkCall({ tool, input: inputFor(tool, text) }, settingsFor(options));
  const outcome = fired[0]?.severity ?? "none";
  report(options, { outcome, fired, problems }, [
    fired.length === 0 ? "No lesson fires." : `Outcome: ${outcome}`,
    ...fired.map(describeFiring),
    ...section("Broken:", problems),
  ]);
}

export function define(command: Command): void {
  command
    .description("List the hook's lessons, how often each fired, and the broken entries")
    .option("--lessons <file>", "your lessons (default: TRIPWIRE_LESSONS, or ~/.claude/tripwires.json)")
    .option("--home <folder>", "the folder with Tripwire's .env, as given to the hook")
    .option("--json", "print JSON")
    .configureHelp({ showGlobalOptions: true })
    .action(list);
  command
    .command("test")
    .description("Show what the hook would do with a call, without running or counting it")
    .argument("<input>", "a command in quotes, a path or an address, or the tool's input as JSON")
    .option("--tool <name>", "the tool being called", "Bash")
    .action((text: string, _options, self: Command) => tryCall(text, self.optsWithGlobals()));
  command
    .command("check")
    .description("Read a lessons file, and fail if any of it is broken")
    .argument("[file]")
    .action((file: string | undefined, _options, self: Command) => check(file, self.optsWithGlobals()));
}
