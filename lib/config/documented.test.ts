import { readFileSync } from "node:fs";
import { parse } from "dotenv";
import { expect, test } from "vitest";
import { readCommandSettings } from "./commands";
import { inspectConfig } from "./config";

/** The names that the code asks the environment for. */
function settingsRead() {
  const names = new Set<string>();
  const variables = new Proxy({}, { get: (_target, name) => void names.add(String(name)) });
  inspectConfig({ cwd: "/", variables, problems: [] });
  readCommandSettings(variables, []);
  // The platform sets this one.
  names.delete("VERCEL");
  return [...names].sort();
}

const namesIn = (path: string, pattern: RegExp) =>
  [...readFileSync(path, "utf8").matchAll(pattern)].map(([, name]) => name).sort();

test(".env.example and the reference list exactly the settings that are read", () => {
  expect(namesIn("docs/reference.md", /^\| `([A-Z0-9_]+)` \|/gm)).toEqual(settingsRead());
  expect(namesIn(".env.example", /^# ([A-Z0-9_]+)=/gm)).toEqual(settingsRead());
});

test("each example value, uncommented, is valid", () => {
  const lines = readFileSync(".env.example", "utf8").replace(/^# (?=[A-Z0-9_]+=)/gm, "");
  expect(inspectConfig({ cwd: "/", variables: parse(lines), problems: [] }).problems).toEqual([]);
});
