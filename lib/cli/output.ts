import type { Command } from "commander";
import type { HealthCheck } from "@/lib/system/health";

/** Outside text must not move the cursor, retitle the window or reverse a line. */
function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}

export function print(text = ""): void {
  process.stdout.write(`${inert(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

export interface ReportOptions {
  json?: boolean;
}

/** A subcommand that takes `--json`. */
export function reporting(parent: Command, name: string, description: string): Command {
  return parent.command(name).description(description).option("--json", "print JSON");
}

/** A line that is `false` or undefined is left out. */
export type Lines = (string | false | undefined)[];

/** Prints `data` as JSON when `--json` was given, and `words` otherwise. */
export function report(options: ReportOptions, data: unknown, words: string | Lines): void {
  const lines = [words].flat().filter((line) => typeof line === "string");
  if (options.json) process.stdout.write(`${JSON.stringify(data, null, 2)}\n`);
  else print(lines.join("\n"));
}

export function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}

/** Makes the rows of a table that has a column for each of `runs`. */
export function rowsAcross<Run>(runs: Run[]): (label: string, cell: (run: Run) => string | number) => string[] {
  return (label, cell) => [label, ...runs.map((run) => String(cell(run)))];
}

const MARKS: Record<HealthCheck["state"], string> = { ok: "ok", warn: "warn", fail: "FAIL" };

/** Reports a list of checks, and makes the command fail if one did. */
export function reportChecks(options: ReportOptions, checks: HealthCheck[]): void {
  const ok = checks.every(({ state }) => state !== "fail");
  const rows = checks.flatMap(({ state, name, detail, fix }) => [
    [MARKS[state], name, detail],
    ...(fix && state !== "ok" ? [["", "", `Fix: ${fix}`]] : []),
  ]);
  report(options, { ok, checks }, table(rows));
  if (!ok) process.exitCode = 1;
}

/** One line on standard error: rewritten in place on a terminal, and a line every few seconds elsewhere. */
export function progress(): { update(text: string): void; done(): void } {
  const { isTTY } = process.stderr;
  let shownAt = performance.now();
  return {
    update(text) {
      if (performance.now() - shownAt < (isTTY ? 100 : 3000)) return;
      shownAt = performance.now();
      process.stderr.write(isTTY ? `\r\x1b[K${inert(text)}` : `${inert(text)}\n`);
    },
    done: () => void (isTTY && process.stderr.write("\r\x1b[K")),
  };
}

export function withProgress<Result>(work: (show: (text: string) => void) => Promise<Result>): Promise<Result> {
  const { update, done } = progress();
  return work(update).finally(done);
}
