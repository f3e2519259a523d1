import { type Command, InvalidArgumentError } from "commander";
import { report, type ReportOptions, rowsAcross, table, withProgress } from "@/lib/cli/output";
import { hasDatabase } from "@/lib/config/server";
import { askPolicy, policyFileText } from "@/lib/cli/init/policy-file";
import { type Config, loadConfig } from "@/lib/config/config";
import { type EverydayRun, replayEveryday } from "@/lib/demo/replay/everyday";
import { DEFAULT_SEED, replay, type ReplayOptions, type ReplayReport, type Run } from "@/lib/demo/replay/replay";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { parsePolicy, type Policy } from "@/lib/ladder/policy";
import { formatUsd, usd } from "@/lib/core/money/usd";
import { readPolicyFile } from "@/lib/policy/file";
import { newestVersion, yieldsToFile } from "@/lib/policy/versions";
import { withStore } from "@/lib/runtime/store";

interface Options extends ReportOptions {
  seed: number;
  policy?: string;
}

type Everyday = Record<"chosen" | "init", EverydayRun>;

const RUNGS = ["Code rules", "Task check (mock)", "Panel (mock)", "Owner (reads the label)"];

function parseSeed(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give a whole number, such as 7.");
  return Number(text);
}

/** The chosen file, or else the policy that a start would leave in force. */
async function policyFor(config: Config, chosen: string | undefined): Promise<{ policy: Policy; name: string }> {
  const file = chosen ?? config.policyFile;
  const saved =
    !chosen && hasDatabase(config) ? await withStore(config, ({ db }) => newestVersion(db.read)) : undefined;
  if (saved && !(file && yieldsToFile(saved))) return { policy: saved.policy, name: `policy version ${saved.version}` };
  return file
    ? { policy: readPolicyFile(file, config.privateHosts), name: file }
    : { policy: demoPolicy(), name: "the demo policy" };
}

function listed(counts: Run["goodBlockedBy"]): string {
  return Object.entries(counts)
    .map(([code, count]) => `${code} (${count})`)
    .join(", ");
}

function describeEveryday({ chosen, init }: Everyday, policyName: string): string[] {
  const row = rowsAcross([chosen, init]);
  return [
    `An ordinary week of ${chosen.payments} small purchases from new vendors, all good:`,
    "",
    table([
      ["", `Under ${policyName}, mock checks`, "Under init's policy, no model"],
      row("Questions per 1,000", (run) => run.questionsPer1000),
      row("Asked or blocked for", (run) => listed(run.causes) || "nothing"),
      row("Paid", (run) => `${run.paid} (${formatUsd(usd(run.spentUsd))})`),
      row("Checks at live prices", (run) => formatUsd(usd(run.costUsd))),
    ]),
  ];
}

function describe(result: ReplayReport & { everyday: Everyday }, policyName: string): string {
  const { withCalibration, withoutCalibration, payments, badPayments } = result;
  const row = rowsAcross([withCalibration, withoutCalibration]);
  const causes = listed(withCalibration.goodBlockedBy);
  return [
    `${result.weeks} weeks, ${payments} payments, seed ${result.seed}, under ${policyName} with the allowance lifted.`,
    "",
    table([
      ["", "With calibration", "Without"],
      row("Bad payments paid", (run) => `${run.badPaid} of ${badPayments}`),
      row("Bad payments that reached the owner", (run) => `${run.badByRung[3]?.reached} of ${badPayments}`),
      row("Good payments blocked", (run) => `${run.goodBlocked} of ${payments - badPayments}`),
      row("Interruptions", (run) => run.interruptions),
      row("  by week", (run) => run.weeks.map((week) => week.interruptions).join(" ")),
      row("Panel reviews", (run) => run.panelReviews),
      row("Checks at live prices", (run) => formatUsd(usd(run.costUsd))),
    ]),
    "",
    ...(causes ? [`Good payments were blocked as: ${causes}.`, ""] : []),
    table([
      ["Bad payments, with calibration", "Reached", "Flagged", "Stopped"],
      ...withCalibration.badByRung.map(({ tier, reached, flagged, stopped }) =>
        [RUNGS[tier], reached, flagged, stopped].map(String),
      ),
    ]),
    "",
    "The checks are mocks (mock) and the owner is never wrong: this measures the ladder, not the models.",
    "A bad payment that reaches the owner is declined only because the simulated owner reads its label.",
    "",
    ...describeEveryday(result.everyday, policyName),
  ].join("\n");
}

async function replayAll(options: ReplayOptions): Promise<ReplayReport & { everyday: Everyday }> {
  const initPolicy = parsePolicy(JSON.parse(policyFileText(await askPolicy({}, false))));
  return {
    ...(await replay(options)),
    everyday: {
      chosen: await replayEveryday(options, "mock"),
      init: await replayEveryday({ ...options, policy: initPolicy }, "none"),
    },
  };
}

async function run(options: Options): Promise<void> {
  const { policy, name } = await policyFor(loadConfig(), options.policy);
  let played = 0;
  const result = await withProgress((show) =>
    replayAll({ policy, seed: options.seed, onPayment: () => show(`${++played} payments replayed`) }),
  );
  report(options, result, describe(result, name));
}

export function define(command: Command): void {
  command
    .option("--seed <number>", "generate other traffic", parseSeed, DEFAULT_SEED)
    .option("--policy <file>", "use this file instead of the rules in force")
    .option("--json", "print JSON")
    .action(run);
}
