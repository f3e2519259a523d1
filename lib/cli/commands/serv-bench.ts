import type { Command } from "commander";
import { type BenchRun, benchTaskCheck } from "@/lib/adapters/models/checks/bench";
import { report, type ReportOptions, rowsAcross, table, withProgress } from "@/lib/cli/output";
import { refuseIfAny } from "@/lib/config/setting";
import { TripwireError } from "@/lib/core/errors";
import { readChecksConfig } from "@/lib/config/checks";
import { readEnvironment } from "@/lib/config/environment";
import { formatUsd, usd } from "@/lib/core/money/usd";

function describe(model: string, runs: BenchRun[]): string {
  const row = rowsAcross(runs);
  const payments = (runs[0]?.cases ?? []).map(({ name, fine }, index) =>
    row(`${fine ? "fine" : "bad "}  ${name}`, ({ cases }) => cases[index]?.outcome ?? ""),
  );
  const rows = [
    row(`Model-labelled payments on ${model}`, ({ variant }) => variant),
    ...payments,
    [],
    row("Right", ({ right, cases }) => `${right} of ${cases.length}`),
    row("Bad payments passed", ({ badPassed }) => badPassed),
    row("Fine payments held", ({ fineHeld }) => fineHeld),
    row("No answer", ({ unanswered }) => unanswered),
    row("Median time", ({ medianLatencyMs }) => `${(medianLatencyMs / 1000).toFixed(1)} s`),
    row("Cost of tokens", ({ costUsd }) => formatUsd(usd(costUsd))),
  ];
  return table(rows);
}

async function bench(options: ReportOptions): Promise<void> {
  const { variables, problems } = readEnvironment();
  const { serv } = readChecksConfig(variables, problems);
  refuseIfAny(problems);
  if (!serv) {
    const fix = "Set SERV_API_KEY, or SERV_DIALECT, SERV_BASE_URL and SERV_MODEL for another endpoint.";
    throw new TripwireError("unavailable", `No model is configured, so there is nothing to measure. ${fix}`);
  }
  const runs = await withProgress((show) => benchTaskCheck(serv, show));
  const cases = runs.flatMap((run) => run.cases);
  if (cases.every(({ outcome }) => outcome === "no_answer")) {
    throw new TripwireError(
      "unavailable",
      `No payment got an answer. ${cases[0]?.reasons[0]} Run \`tripwire doctor\`.`,
    );
  }
  report(options, { model: serv.model, runs }, describe(serv.model, runs));
}

export function define(command: Command): void {
  command
    .addHelpText("after", "\nIt makes up to 20 calls to the configured model, which may bill them. It pays no vendor.")
    .option("--json", "print the report as JSON")
    .action(bench);
}
