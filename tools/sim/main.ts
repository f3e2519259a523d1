import { Command, InvalidArgumentError } from "commander";
import { print, progress, table } from "@/lib/cli/output";
import { PLANTED_BUGS, simulatorWith } from "./planted";
import { type Run, simulate } from "./simulate";

interface Options {
  seeds: number;
  steps: number;
  from: number;
  seed?: number;
  trace?: boolean;
  planted?: boolean;
}

const count = (value: number): string => value.toLocaleString("en-US");

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 to 999999999.");
  return Number(text);
}

function printFailure({ seed, violation, lastLines }: Run, steps: number): void {
  print(`Seed ${seed} failed. Its last moments:\n${lastLines.join("\n")}\n\n${violation}`);
  print(`Replay it: npm run sim -- --seed ${seed} --steps ${steps} --trace\n`);
  process.exitCode = 1;
}

function printCoverage(reached: Map<string, number>): void {
  const rows = [...reached]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, times]) => [...name.split(": "), count(times)]);
  print(table(rows.map(([group = "", ...rest], place) => [group === rows[place - 1]?.[0] ? "" : group, ...rest])));
}

async function explore({ seeds, steps, from, trace }: Options): Promise<void> {
  const startedAt = performance.now();
  const meter = progress();
  const reached = new Map<string, number>();
  const clean = { seeds: 0, steps: 0, settlingSteps: 0 };
  let ran = 0;
  let interrupted = false;
  // Ctrl-C ends a long run after its current seed, with the report so far.
  process.once("SIGINT", () => (interrupted = true));
  for (let seed = from; ran < seeds && !interrupted; seed++, ran++) {
    const run = await simulate(seed, steps, trace ? print : undefined);
    for (const [name, times] of run.reached) reached.set(name, (reached.get(name) ?? 0) + times);
    if (seeds === 1) print(`Trace ${run.traceHash}`);
    if (run.violation) {
      meter.done();
      printFailure(run, steps);
      continue;
    }
    clean.seeds++;
    clean.steps += run.steps;
    clean.settlingSteps += run.settlingSteps;
    meter.update(`Seed ${ran + 1} of ${seeds}: ${count(clean.steps)} clean steps`);
  }
  meter.done();
  printCoverage(reached);
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  print(
    `\n${count(clean.seeds)} of ${count(ran)} seeds ran clean in ${seconds} s: ${count(clean.steps)} steps with faults, and ${count(clean.settlingSteps)} to settle.`,
  );
}

async function findPlanted({ seeds, steps, from }: Options): Promise<void> {
  for (const bug of PLANTED_BUGS) {
    const simulateBroken = await simulatorWith(bug);
    let found: Run | undefined;
    for (let seed = from; seed < from + seeds && !found; seed++) {
      const run = await simulateBroken(seed, steps);
      // A seed that fails without the bug too would prove nothing.
      if (run.violation && !(await simulate(seed, steps)).violation) found = run;
    }
    print(
      found
        ? `found   ${bug.name}\n        seed ${found.seed}, step ${found.steps}: ${found.violation}`
        : `MISSED  ${bug.name}`,
    );
    if (!found) process.exitCode = 1;
  }
}

const options = new Command("npm run sim --")
  .description(
    "Runs the real payments and payouts code through seeded faults, and checks the invariants after every step.",
  )
  .option("--seeds <count>", "how many seeds to run", wholeNumber, 100)
  .option("--steps <count>", "steps with faults in each seed", wholeNumber, 1000)
  .option("--from <seed>", "the first seed", wholeNumber, 1)
  .option("--seed <seed>", "run this seed alone", wholeNumber)
  .option("--trace", "print every step")
  .option("--planted", "plant known bugs in a copy, one at a time, and fail unless each is found")
  .parse()
  .opts<Options>();

const chosen = options.seed === undefined ? options : { ...options, from: options.seed, seeds: 1 };
await (options.planted ? findPlanted(chosen) : explore(chosen));
