import { Command } from "commander";
import { startVitest, type TestCase } from "vitest/node";
import { progress, report, table } from "@/lib/cli/output";
import { STOPPED_BY } from "./title";

const options = new Command("npm run redteam --")
  .description("Try each attack on a scratch Tripwire, offline, and show what stopped it")
  .option("--only <pattern>", "only the attacks whose group or name matches this regular expression")
  .option("--json", "print JSON")
  .parse()
  .opts<{ only?: string; json?: boolean }>();

function scoreOf(test: TestCase) {
  const [name = "", stoppedBy = ""] = test.name.split(STOPPED_BY);
  const { state, errors } = test.result();
  const group = test.parent.type === "suite" ? test.parent.fullName : "";
  return { group, name, stoppedBy, held: state === "passed", problem: errors?.[0]?.message };
}

const shown = progress();
const vitest = await startVitest("test", ["tools/redteam/"], {
  watch: false,
  silent: true,
  testNamePattern: options.only,
  reporters: [{ onTestCaseResult: (test) => shown.update(scoreOf(test).name) }],
});
shown.done();

const files = vitest.state.getTestModules().toSorted((a, b) => a.moduleId.localeCompare(b.moduleId));
const attacks = files
  .flatMap((file) => [...file.children.allTests()])
  .filter((test) => !options.only || test.result().state !== "skipped")
  .map(scoreOf);
const faults = [...files.flatMap((file) => file.errors()), ...vitest.state.getUnhandledErrors()].map((error) =>
  String((error as Error).message),
);
if (attacks.length === 0) faults.push("No attack ran.");
await vitest.close();

const held = attacks.filter((attack) => attack.held).length;
const ok = held === attacks.length && faults.length === 0;

function describeGroup(title: string) {
  const rows = attacks
    .filter(({ group }) => group === title)
    .map((attack) => [attack.held ? "  held" : "  FAIL", attack.name, attack.problem ?? attack.stoppedBy]);
  return `${title}\n${table(rows)}`;
}

const groups = [...new Set(attacks.map(({ group }) => group))].map(describeGroup);
const words = [...groups, ...faults, `${held} of ${attacks.length} attacks held.`].join("\n\n");
report(options, { ok, held, total: attacks.length, attacks, faults }, words);
process.exitCode = ok ? 0 : 1;
