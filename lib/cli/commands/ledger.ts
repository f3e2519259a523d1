import type { Command } from "commander";
import { report, reporting, type ReportOptions, withProgress } from "@/lib/cli/output";
import { hasDatabase } from "@/lib/config/server";
import { TripwireError } from "@/lib/core/errors";
import { loadConfig } from "@/lib/config/config";
import { describeLocation } from "@/lib/db/database";
import { rebaseline } from "@/lib/ops/rebaseline";
import { verifyLedger } from "@/lib/reports/verify";
import { readHead } from "@/lib/ledger/ledger";
import { baselineOf } from "@/lib/ledger/verify";
import { type OpenStore, withStore } from "@/lib/runtime/store";
import { formatHead, holdsHead } from "@/lib/ledger/anchor";

async function withLedger<Result>(
  work: (store: OpenStore, onProgress: (doing: string) => void) => Promise<Result>,
): Promise<Result> {
  const config = loadConfig();
  if (!hasDatabase(config)) {
    throw new TripwireError(
      "not_found",
      `There is no database at ${describeLocation(config.database)}. Run this in the server's folder.`,
    );
  }
  return withProgress((show) => withStore(config, (store) => work(store, show)));
}

async function verify(options: ReportOptions & { head?: string }): Promise<void> {
  const result = await withLedger(async (store, onProgress) => {
    const { read } = store.db;
    const isCut = options.head !== undefined && !(await holdsHead(read, options.head));
    const anchored = options.head !== undefined || typeof store.anchor?.read() === "object";
    const head = formatHead(await readHead(read));
    const verified = await verifyLedger(store, onProgress);
    const cut = isCut && { ok: false, problem: "The head you gave is gone or replaced: the ledger's end was cut off." };
    return { ...verified, ...cut, head, anchored, baseline: (await baselineOf(store, read)).seq };
  });
  const advice = "Halt, find out why, then restore a backup or run: tripwire ledger rebaseline --note TEXT";
  const lines = [
    result.ok
      ? `The ledger verifies, up to event ${result.events}.\nHead: ${result.head}`
      : `BROKEN. ${result.problem}\n${advice}`,
    result.baseline > 0 && `It was rebaselined at event ${result.baseline}. Earlier events are not checked.`,
    result.ok &&
      !result.anchored &&
      "Warning: no signed head was found outside the database, so a cut-off end would not show. Give an earlier one with --head.",
  ];
  report(options, result, lines);
  if (!result.ok) process.exitCode = 1;
}

async function accept(options: ReportOptions & { note: string }): Promise<void> {
  const accepted = await withLedger((store, onProgress) =>
    rebaseline(store, store.config.operator, store.hideSecrets(options.note), onProgress),
  );
  report(options, accepted, [
    `Rebaselined. Faults accepted: ${accepted.faults}`,
    ...accepted.problems.map((problem) => `  ${problem}`),
  ]);
}

export function define(command: Command): void {
  reporting(command, "verify", "Check the chain, every sealed row and the running totals")
    .option("--head <head>", "an earlier head, which the ledger must still hold")
    .action(verify);
  reporting(command, "rebaseline", "Accept a broken ledger as it stands, and start a new chain")
    .requiredOption("--note <text>", "what happened, for the ledger")
    .action(accept);
}
