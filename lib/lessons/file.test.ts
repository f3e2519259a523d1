import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { aLesson } from "@/e2e/support/lessons";
import { scratchFolder } from "@/e2e/support/store";
import { DAY } from "@/lib/core/time";
import { adviceFor } from "./advice";
import { inForce, readLessonsFile, readLessonsQuickly } from "./file";
import { readEntriesClosely } from "./file-entries";

const BUILT_IN = aLesson({ id: "built-in", unless: "dry", severity: "remind" });
const GOOD = JSON.stringify(aLesson());
const other = (fields: Record<string, unknown>) => JSON.stringify(aLesson({ id: "other", ...fields }));

function saved(content: string | Buffer) {
  const path = join(scratchFolder(), "tripwires.json");
  writeFileSync(path, content);
  return path;
}

const read = (content: string | Buffer) => readLessonsFile(saved(content), [BUILT_IN], readEntriesClosely);
const readAsHook = (content: string | Buffer) => readLessonsQuickly(saved(content), [BUILT_IN]);

describe.each([
  { by: "a listing", load: read },
  { by: "the hook", load: readAsHook },
])("read by $by", ({ load }) => {
  test.each([
    ["an array", `[${GOOD}]`],
    ["an object", `{ "$schema": "x", "tripwires": [${GOOD}] }`],
    ["comments and a trailing comma", `// mine\r\n[${GOOD}, /* more soon */]`],
    ["UTF-16", Buffer.from(`\ufeff[${GOOD}]`, "utf16le")],
  ])("reads %s", async (_name, content) => {
    expect(await load(content)).toMatchObject({ lessons: [aLesson()], problems: [] });
  });

  test.each([
    [other({ pattern: "(" }), "entry 1 (other) skipped: pattern is not a regular expression"],
    [other({ pattern: "\bword" }), "word boundary"],
    [other({ severity: "warn" }), "severity must be remind, ask or block"],
    [other({ lesson: undefined }), "lesson is required"],
    [other({ redact: "yes" }), "redact must be true or false"],
    [other({ pattern: "ESCAPE" }).replace("ESCAPE", "\\d"), "line 1: a backslash must be doubled"],
    ['{ "id": "typo", "severity": "off" }', "no built-in has this id"],
    [other({ field: "command." }), "field must be a key"],
    ["null", "must be an object"],
  ])("reports %s and keeps the next entry", async (entry, problem) => {
    const { lessons, problems } = await load(`[${entry},\n${GOOD}]`);
    expect(lessons).toMatchObject([aLesson()]);
    expect(problems.join("\n")).toContain(problem);
  });

  test("a file cut short keeps its whole entries", async () => {
    const { lessons, problems } = await load(`[${GOOD}, ${other({ unless: "dry" }).replace(/,"unless.*/, "")}`);
    expect(lessons).toMatchObject([aLesson()]);
    expect(problems).not.toEqual([]);
  });

  test.each(["", "{}", "42", "not json", "[".repeat(100_000), " ".repeat(2 ** 21)])(
    "a useless file leaves the built-ins (%#)",
    async (content) => {
      const owned = await load(content);
      expect(owned.problems).not.toEqual([]);
      expect(inForce([BUILT_IN], owned)).toEqual([BUILT_IN]);
    },
  );
});

test.each([
  { name: "switches off", entry: { id: "built-in", severity: "off" }, left: [] },
  { name: "adjusts", entry: { id: "built-in", severity: "block" }, left: [{ severity: "block", unless: "dry" }] },
  { name: "replaces", entry: aLesson({ id: "built-in", pattern: "x" }), left: [{ pattern: "x", unless: undefined }] },
  { name: "when broken, leaves", entry: { id: "built-in", pattern: "(" }, left: [BUILT_IN] },
])("the same id $name a built-in", ({ entry, left }) => {
  expect(inForce([BUILT_IN], read(JSON.stringify([entry])))).toMatchObject(left);
});

test("an adjusted built-in keeps its pattern, however long, and its way of reading a command", () => {
  const path = join(scratchFolder(), "tripwires.json");
  writeFileSync(path, JSON.stringify([{ id: BUILT_IN.id, severity: "ask" }]));
  const builtIn = { ...BUILT_IN, pattern: "a".repeat(5000), view: () => [] };
  expect(readLessonsFile(path, [builtIn], readEntriesClosely).lessons).toMatchObject([{ ...builtIn, severity: "ask" }]);
});

test("a stray key, a repeated key and a repeated id are reported without losing the lesson", () => {
  const { lessons, problems } = read(`[${other({ redcat: true }).replace("{", '{"tool":"x",')}, ${other({})}]`);
  expect(lessons).toMatchObject([{ id: "other", redact: true }]);
  expect(problems.join("\n")).toMatch(/"tool" is given twice[^]*unknown key "redcat"[^]*an earlier entry has this id/);
});

test("a broken pattern is not quoted, since it may spell out a secret", () => {
  expect(read(`[${other({ pattern: "hunter2(" })}]`).problems.join()).not.toContain("hunter2");
});

test.each([
  { severity: "remind", fired: 10, daysAgo: 1, advice: "promote" },
  { severity: "remind", fired: 9, daysAgo: 1, advice: null },
  { severity: "block", fired: 50, daysAgo: 1, advice: null },
  { severity: "ask", fired: 50, daysAgo: 89, advice: null },
  { severity: "ask", fired: 50, daysAgo: 90, advice: "retire" },
] as const)(
  "$severity, fired $fired times, last $daysAgo days ago: $advice",
  ({ severity, fired, daysAgo, advice }) => {
    expect(adviceFor(severity, { fired, lastFiredAt: (100 - daysAgo) * DAY, stalledAt: null }, 0, 100 * DAY)).toBe(
      advice,
    );
  },
);
