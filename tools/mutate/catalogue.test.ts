import { existsSync, readdirSync, readFileSync } from "node:fs";
import Database from "libsql";
import ts from "typescript";
import { afterAll, describe, expect, test } from "vitest";
import { makeCopy } from "./copy";
import { FIREWALL } from "./firewall";
import { GATEWAY } from "./gateway";
import { type Edit, edited } from "./mutation";
import { PAYOUTS } from "./payouts";
import { WALLET } from "./wallet";

const CATALOGUE = [...FIREWALL, ...GATEWAY, ...PAYOUTS, ...WALLET];
const UNKNOWN_NAME = [2304, 2552, 18004];

/** Bad syntax, and names that the file neither declares nor imports. Either would fail a test for the wrong reason. */
function compileErrors(file: string, source: string) {
  const options = { noLib: true, noResolve: true, types: [], jsx: ts.JsxEmit.Preserve };
  const parsed = ts.createSourceFile(file, source, ts.ScriptTarget.Latest);
  const program = ts.createProgram([file], options, { ...ts.createCompilerHost(options), getSourceFile: () => parsed });
  const unknownNames = program
    .getSemanticDiagnostics()
    .filter(({ code }) => UNKNOWN_NAME.includes(code))
    .map(({ start = 0, length = 0 }) => source.slice(start, start + length))
    .filter((name) => !(name in globalThis));
  return [...program.getSyntacticDiagnostics().map(({ messageText }) => String(messageText)), ...unknownNames];
}

function migrateWith(file: string, source: string) {
  const database = new Database(":memory:");
  const migrations = readdirSync("drizzle").flatMap((name) => (name.endsWith(".sql") ? `drizzle/${name}` : []));
  for (const path of migrations.sort()) database.exec(path === file ? source : readFileSync(path, "utf8"));
  database.close();
}

/** What the edits break, besides the guard. A file alone lacks the standard types, so only new errors count. */
function sideEffects(edits: Edit[]) {
  return [...new Set(edits.map(([file]) => file))].flatMap((file) => {
    const sound = readFileSync(file, "utf8");
    const broken = edits.filter(([path]) => path === file).reduce(edited, sound);
    expect(broken).not.toBe(sound);
    if (file.endsWith(".sql")) return (migrateWith(file, broken), []);
    const before = compileErrors(file, sound);
    return compileErrors(file, broken).filter((error) => !before.includes(error));
  });
}

test.each(CATALOGUE)("the mutant compiles, and its tests exist: $name", ({ edits, tests }) => {
  expect(sideEffects(edits)).toEqual([]);
  expect(tests.filter((file) => !existsSync(file))).toEqual([]);
});

test.each(["throw (", "throw notDeclared;"])("a mutant with `%s` does not compile", (broken) => {
  const edit: Edit = ["tools/mutate/mutation.ts", "return source.replace(pattern, () => broken);", broken];
  expect(sideEffects([edit])).not.toEqual([]);
});

// `npm run mutate` runs them all. These few are quick, and show that the harness tells killed from survived.
describe("in a private copy", () => {
  const copy = makeCopy();
  afterAll(copy.remove);
  const quick = ["Keep what a failed job wrote", "Let vendor text close its fence", "Replace a possible duplicate"].map(
    (wanted) => CATALOGUE.find(({ name }) => name === wanted)!,
  );

  test.each(quick)("a test notices: $name", async (mutation) => {
    expect(await copy.noticedBy(mutation)).toEqual(expect.any(String));
  });

  test("an edit that changes nothing survives the same tests", async () => {
    const edits = quick.map(({ edits }): Edit => [edits[0]![0], edits[0]![1], edits[0]![1]]);
    const tests = quick.map(({ tests }) => tests[0]!);
    expect(await copy.withEdits(edits, () => copy.runTests(tests))).toEqual({ success: true, failedTest: undefined });
  });
});
