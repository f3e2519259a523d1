import { Command, InvalidArgumentError } from "commander";
import { progress, report, table } from "@/lib/cli/output";
import { runWorkload } from "./workload";

const BASELINE = 100;
const MOST_GROWTH = 1.5;

function incidentCount(text: string) {
  if (/^\d+$/.test(text) && Number(text) >= BASELINE && Number(text) <= 10_000) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${BASELINE} to 10000.`);
}

const options = new Command("npm run scale --")
  .description("Work many payout incidents on the simulated bank, and check its books")
  .option("--incidents <count>", "how many in the large run", incidentCount, 1000)
  .option("--json", "print JSON")
  .parse()
  .opts<{ incidents: number; json?: boolean }>();

const shown = progress();
// Unmeasured: a cold compiler would make the small run look dear, and so flatter the large one.
await runWorkload(BASELINE, shown.update);
const small = await runWorkload(BASELINE, shown.update);
const large = await runWorkload(options.incidents, shown.update);
shown.done();

const growth = large.cpuMs / small.cpuMs;
const faults = [...small.faults, ...large.faults];
if (growth > MOST_GROWTH) faults.push(`An incident costs over ${MOST_GROWTH} times as much in the large run.`);

report(
  options,
  { small, large, growth, faults },
  [
    table([
      ["Incidents", "Transfers", "Replaced", "Conversions", "Refused", "Certified", "CPU ms each", "Wall ms each"],
      ...[small, large].map((run) => [
        ...[run.incidents, run.transfers, run.autoReplaced, run.conversions, run.refused, run.certified].map(String),
        run.cpuMs.toFixed(1),
        run.wallMs.toFixed(1),
      ]),
    ]),
    `CPU per incident: ${growth.toFixed(2)} times the small run's.`,
    faults.length > 0 ? `FAILED: ${faults.join(" ")}` : "INVARIANT HELD: at most one live payout per invoice",
  ].join("\n\n"),
);
if (faults.length > 0) process.exitCode = 1;
