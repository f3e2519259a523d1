// Alone: node scripts/tool.js tools/bench/hook.ts
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PROGRAM } from "@/e2e/support/server";

export interface HookTimes {
  /** The hook with 100 of the owner's lessons, over `node -e 0`: the median of runs made side by side. */
  ratio: number;
  hookMs: number;
  bareMs: number;
  /** A 1 MB input against a catastrophic pattern. */
  worstCaseMs: number;
}

export const HOOK_LIMITS = { ratio: 1.5, worstCaseMs: 1000 };

const LESSONS = Array.from({ length: 100 }, (_, n) => ({
  id: `lesson-${n}`,
  tool: "^Bash$",
  field: n % 2 === 0 ? "command" : undefined,
  pattern: String.raw`\btool${n} (push|sync)\b.*--force`,
  unless: "--dry-run",
  severity: ["remind", "ask", "block"][n % 3],
  lesson: `Forcing tool${n} overwrites what others have sent. Fetch first, then send without --force.`,
}));
const RUNAWAY = { id: "runaway", tool: "^Bash$", pattern: "(a+)+(?!.)", severity: "block", lesson: "Never finishes." };

const median = (times: number[]) => times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)]!;

function timed(args: string[], command: string, expected: string) {
  const input = JSON.stringify({
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command, description: "Push the branch" },
  });
  const startedAt = performance.now();
  const { stdout, status } = spawnSync(process.execPath, args, {
    input,
    encoding: "utf8",
    env: { NODE_ENV: "production" },
  });
  const elapsedMs = performance.now() - startedAt;
  if (status !== 0 || !stdout.includes(expected)) throw new Error(`The hook exited with ${status} and said: ${stdout}`);
  return elapsedMs;
}

/** Whole processes, taken in turns so that a busy moment slows both alike. Each hook run fires and counts a lesson. */
export function measureHook(rounds = 61): HookTimes {
  const folder = mkdtempSync(join(tmpdir(), "tripwire-bench-"));
  const hookWith = (name: string, lessons: object[]) => {
    writeFileSync(join(folder, name), JSON.stringify(lessons, null, 2));
    return [
      PROGRAM,
      "hook",
      "--lessons",
      join(folder, name),
      "--home",
      folder,
      "--data-dir",
      join(folder, "data"),
      "--halt",
    ];
  };
  try {
    const [usual, hostile] = [hookWith("usual.json", LESSONS), hookWith("hostile.json", [RUNAWAY, ...LESSONS])];
    const command = "git status && tool98 push origin --force";
    const pairs = Array.from({ length: rounds }, () => ({
      bare: timed(["-e", "0"], command, ""),
      hook: timed(usual, command, "lesson-98"),
    }));
    const [bareMs, hookMs] = [median(pairs.map(({ bare }) => bare)), median(pairs.map(({ hook }) => hook))];
    const padded = `${command} # ${"a".repeat(1024 * 1024)}!`;
    const worstCaseMs = median(Array.from({ length: 3 }, () => timed(hostile, padded, "lesson-98")));
    return { ratio: median(pairs.map(({ bare, hook }) => hook / bare)), hookMs, bareMs, worstCaseMs };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { ratio, hookMs, bareMs, worstCaseMs } = measureHook();
  console.log(
    `Hook with 100 lessons: ${hookMs.toFixed(1)} ms, ${ratio.toFixed(2)} times node -e 0 (${bareMs.toFixed(1)} ms)`,
  );
  console.log(`1 MB input with a catastrophic pattern: ${worstCaseMs.toFixed(0)} ms`);
  if (ratio > HOOK_LIMITS.ratio || worstCaseMs > HOOK_LIMITS.worstCaseMs) process.exitCode = 1;
}
