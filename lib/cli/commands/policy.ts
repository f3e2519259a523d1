import { refuseIfPasskeyEnrolled } from "@/lib/approvals/ask";
import { report, reporting, type ReportOptions, rowsAcross, table, withProgress } from "@/lib/cli/output";
import { hasDatabase } from "@/lib/config/server";
import { inspectConfig, loadConfig } from "@/lib/config/config";
import { formatUsd, usd } from "@/lib/core/money/usd";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import type { Policy } from "@/lib/ladder/policy";
import { type Change, describeChange, diffPolicies } from "@/lib/policy/diff";
import { readPolicyFile } from "@/lib/policy/file";
import { applyPreview } from "@/lib/policy/previews";
import { previewPolicy } from "@/lib/policy/proposals";
import { adoptStartingPolicy, newestVersion } from "@/lib/policy/versions";
import { type BacktestReport, SHIFTS } from "@/lib/reports/backtest/report";
import { backtestPreview } from "@/lib/reports/backtest/sessions";
import { mockPorts } from "@/lib/runtime/mock-ports";
import { type OpenStore, withStore } from "@/lib/runtime/store";
import type { Command } from "commander";

const SHIFT_WORDS = { blocked: "now blocked", freed: "freed", higher: "sent higher", lower: "checked less" };

interface Comparison {
  /** Null when no policy is in force yet, and the diff is against the demo's. */
  baseVersion: number | null;
  changes: Change[];
  loosens: boolean;
  backtest?: BacktestReport;
}

/** Checks that never ran are priced at their list prices. */
function backtest({ db }: OpenStore, policy: Policy, baseVersion: number): Promise<BacktestReport> {
  return withProgress(async (show) => {
    for (;;) {
      const result = await backtestPreview({ db, ports: mockPorts() }, { id: "command line", policy, baseVersion });
      show(`Backtest: ${result.payments} payments, ${Math.round(result.progress * 100)}%`);
      if (result.done) return result;
    }
  });
}

async function compare(store: OpenStore | undefined, policy: Policy): Promise<Comparison> {
  const base = store && (await newestVersion(store.db.read));
  const changes = diffPolicies(base?.policy ?? demoPolicy(), policy);
  const tested = store && base && changes.length > 0 ? await backtest(store, policy, base.version) : undefined;
  const loosens = changes.some((change) => change.loosens);
  return { baseVersion: base?.version ?? null, changes, loosens, backtest: tested };
}

function describeBacktest({ payments, shifts, unrecorded, inForce, draft }: BacktestReport): string[] {
  const row = rowsAcross([inForce, draft]);
  return [
    "",
    `Of ${payments} past payments: ${SHIFTS.map((shift) => `${shifts[shift]} ${SHIFT_WORDS[shift]}`).join(", ")}.`,
    table([
      ["", "In force", "Under this file"],
      row("Spent", ({ spentUsd }) => formatUsd(usd(spentUsd))),
      row("Cost of checks", ({ checkCostUsd }) => formatUsd(usd(checkCostUsd))),
      row("Interruptions", ({ interruptions }) => interruptions),
    ]),
    unrecorded > 0 && `${unrecorded} would reach a rung that recorded no verdict, and are counted as passing it.`,
  ].filter((line) => line !== false);
}

function describe({ baseVersion, changes, backtest: tested }: Comparison): string[] {
  const base = baseVersion === null ? "the demo policy" : `version ${baseVersion}`;
  if (changes.length === 0) return [`It says the same as ${base}.`];
  const lines = changes.map((change) => `  ${change.loosens ? "loosens" : "       "}  ${describeChange(change)}`);
  return [`Compared with ${base}:`, ...lines, ...(tested?.payments ? describeBacktest(tested) : [])];
}

async function check(file: string, options: ReportOptions): Promise<void> {
  // A file can be checked before the rest of the settings are in order.
  const { config, problems } = inspectConfig();
  const policy = readPolicyFile(file, config.privateHosts);
  const opens = problems.length === 0 && hasDatabase(config);
  const comparison = opens
    ? await withStore(config, (store) => compare(store, policy))
    : await compare(undefined, policy);
  report(options, { ok: true, ...comparison, policy }, [`${file} is valid.`, ...describe(comparison)]);
}

async function apply(file: string, options: ReportOptions): Promise<void> {
  const config = loadConfig();
  const { live, privateHosts: bareHosts } = config;
  const policy = readPolicyFile(file, bareHosts);
  await withStore(config, async (store) => {
    if (!(await newestVersion(store.db.read)))
      await adoptStartingPolicy(store, { file: live ? file : config.policyFile, live, bareHosts });
    const comparison = await compare(store, policy);
    const preview = await previewPolicy(store, policy, bareHosts, comparison.baseVersion ?? undefined);
    if (preview.loosens) {
      const fix = `Apply it at ${config.publicUrl}/policy?preview=${preview.id}`;
      await refuseIfPasskeyEnrolled(
        store.db.read,
        [...describe(comparison), "", `Nothing changed: loosening the policy needs your passkey. ${fix}`].join("\n"),
      );
    }
    const { version } = await applyPreview(store, preview, "command line");
    report(options, { ok: true, version, ...comparison }, [
      ...describe(comparison),
      "",
      `Version ${version} is in force.`,
    ]);
  });
}

export function define(command: Command): void {
  reporting(command, "check <file>", "Validate a policy file, and show its diff and backtest").action(check);
  reporting(command, "apply <file>", "Put a policy file in force, from the next payment").action(apply);
}
