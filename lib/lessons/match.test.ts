import { expect, test } from "vitest";
import { aLesson, RUNAWAY_PATTERN, RUNAWAY_TEXT } from "@/e2e/support/lessons";
import { matchLessons } from "./match";

const bash = (command: string) => ({ tool: "Bash", input: { command } });
const ids = (found: { id: string }[]) => found.map(({ id }) => id);

test.each([
  { name: "any case", fields: {}, input: { command: "push --FORCE" }, fires: true },
  { name: "another tool", fields: { tool: "^Edit$" }, input: { command: "--force" }, fires: false },
  { name: "a nested string", fields: {}, input: { edits: [{ text: ["--force"] }] }, fires: true },
  { name: "a key is not text", fields: {}, input: { "--force": 1 }, fires: false },
  { name: "another field", fields: { field: "command" }, input: { command: "ls", note: "--force" }, fires: false },
  { name: "a missing field", fields: { field: "constructor" }, input: { note: "--force" }, fires: false },
  { name: "a field further down", fields: { field: "text" }, input: { edits: [{ text: "--force" }] }, fires: true },
  { name: "a dotted path", fields: { field: "edits.text" }, input: { edits: [{ text: "--force" }] }, fires: true },
  { name: "a field in another case", fields: { field: "Command" }, input: { command: "--force" }, fires: true },
  { name: "either field", fields: { field: "a|b" }, input: { a: "x", b: "--force" }, fires: true },
  { name: "a named number", fields: { field: "n", pattern: "^42$" }, input: { n: 42 }, fires: true },
  { name: "unless", fields: { unless: "dry" }, input: { command: "--force --dry-run" }, fires: false },
  { name: "unless elsewhere", fields: { field: "a", unless: "dry" }, input: { a: "--force", b: "dry" }, fires: true },
  { name: "no input", fields: {}, input: undefined, fires: false },
])("$name: fires is $fires", ({ fields, input, fires }) => {
  expect(matchLessons([aLesson(fields)], { tool: "Bash", input }).fired).toHaveLength(Number(fires));
});

test("input nested deeper than the stack is still read", () => {
  const input = JSON.parse(`${"[".repeat(50_000)}"--force"${"]".repeat(50_000)}`);
  expect(matchLessons([aLesson()], { tool: "Bash", input }).fired).toHaveLength(1);
});

test("every match is returned, strictest first", () => {
  const lessons = ["remind", "block", "ask"].map((severity) => aLesson({ id: severity, severity }));
  expect(ids(matchLessons(lessons, bash("--force")).fired)).toEqual(["block", "ask", "remind"]);
});

test("a redacting lesson hides what the others matched too", () => {
  const lessons = [aLesson({ pattern: "login .*" }), aLesson({ id: "secret", pattern: "hunter2", redact: true })];
  expect(matchLessons(lessons, bash("login hunter2")).fired.map(({ matched }) => matched)).toEqual([
    "[redacted]",
    "[redacted]",
  ]);
  expect(matchLessons(lessons, bash("login sam")).fired[0]?.matched).toBe("login sam");
});

test("runaway patterns are set aside and silence nothing after them", () => {
  const runaways = Array.from({ length: 12 }, (_, n) => aLesson({ id: `runaway-${n}`, pattern: RUNAWAY_PATTERN }));
  const { fired, runaway } = matchLessons([...runaways, aLesson()], bash(`--force ${RUNAWAY_TEXT}`));
  expect(ids(fired)).toEqual(["no-force"]);
  expect(ids(runaway)).toEqual(ids(runaways));
});

test.each([
  ["nested repeats", "(a+)+$|--force", `${RUNAWAY_TEXT} --FORCE`, ["--FORCE"]],
  ["nested repeats that do not match", "(a+)+$", RUNAWAY_TEXT, []],
  ["padding", "push.*--force", `${"push ".repeat(40_000)}\npush --force`, ["push --force"]],
  ["JavaScript's wider white space", "(a+)+$|rm\\s-rf", `${RUNAWAY_TEXT} rm\u00a0-rf`, ["rm\u00a0-rf"]],
])("a pattern that RE2 can run is answered in spite of %s", (_name, pattern, command, matched) => {
  const { fired, runaway, unchecked } = matchLessons([aLesson({ pattern })], bash(command), 10_000);
  expect([fired.map((firing) => firing.matched), runaway, unchecked]).toEqual([matched, [], []]);
});

test("a pattern that RE2 would read differently is not handed to it", () => {
  const { runaway } = matchLessons([aLesson({ pattern: "(a+)+\\z" })], bash(RUNAWAY_TEXT));
  expect(ids(runaway)).toEqual(["no-force"]);
});

test("a sound pattern that padding slows down is told apart from a runaway", () => {
  const { runaway, unchecked } = matchLessons(
    [aLesson({ pattern: "push.*(?=--force)" })],
    bash("push ".repeat(200_000)),
  );
  expect({ runaway, unchecked: ids(unchecked) }).toEqual({ runaway: [], unchecked: ["no-force"] });
});
