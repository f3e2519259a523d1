// Backtests a long history on a real server while payments keep arriving: node scripts/tool.js tools/bench/backtest.ts [payments]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { manualClock } from "@/e2e/support/clock";
import { anIntent } from "@/e2e/support/intents";
import { type Server, startServer } from "@/e2e/support/server";
import { print, progress } from "@/lib/cli/output";
import { loadConfig } from "@/lib/config/config";
import { HOUR } from "@/lib/core/time";
import { chance } from "@/lib/demo/replay/traffic";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { submitIntent } from "@/lib/payments/lifecycle";
import type { BacktestReport } from "@/lib/reports/backtest/report";
import { createRuntime } from "@/lib/runtime/runtime";

const PAYMENTS = Number(process.argv[2] ?? 100_000);
const PER_HOUR = 100;
const PAYEES = Array.from({ length: 500 }, (_, index) => `vendor${index}.example`);
const POLICY = {
  ...demoPolicy(),
  allowanceUsd: 1_000_000,
  knownPayees: [...PAYEES, "searchapi.example"],
  autoPause: false,
};
const ENV = { POLICY_FILE: "policy.json", TRIPWIRE_RATE_LIMIT_PER_MIN: "0", TRIPWIRE_LOG_LEVEL: "error" };
const line = progress();

/** Through the real state machine. One payment in twenty is large enough for the task check. */
async function writeHistory(folder: string): Promise<void> {
  const clock = manualClock(Date.now() - Math.ceil(PAYMENTS / PER_HOUR + 1) * HOUR);
  const runtime = await createRuntime(
    loadConfig({ cwd: folder, variables: { ...ENV, TRIPWIRE_BACKGROUND: "0" }, problems: [] }),
    { clock },
  );
  for (let sent = 0; sent < PAYMENTS; sent += PER_HOUR) {
    const hour = Array.from({ length: Math.min(PER_HOUR, PAYMENTS - sent) }, (_, index) => {
      const draw = (what: string) => chance(what, sent + index);
      const amountUsd = Number((0.001 + draw("amount") * (draw("size") < 0.05 ? 4 : 0.5)).toFixed(4));
      const request = anIntent({ amountUsd, payee: PAYEES[Math.floor(draw("payee") * PAYEES.length)] });
      return submitIntent(runtime, request, `agent-${index % 10}`);
    });
    await Promise.all(hour);
    await runtime.worker.settled();
    clock.advance(HOUR);
    line.update(`Writing history: ${sent}`);
  }
  await runtime.close();
}

/** Pays about twenty times a second until told to stop, and says how long the payments took. */
async function payWhile(server: Server, going: () => boolean): Promise<string> {
  const times: number[] = [];
  let failed = 0;
  while (going()) {
    const startedAt = performance.now();
    const { body } = await server.call("POST", "/api/intents?wait=30", anIntent({ amountUsd: 0.001 }));
    if (body.status !== "approved") failed += 1;
    times.push(performance.now() - startedAt);
    await sleep(50);
  }
  times.sort((a, b) => a - b);
  const at = (share: number) => times[Math.floor(times.length * share)]?.toFixed(0);
  return `${times.length} sent, ${failed} not paid, median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms`;
}

async function measure(server: Server, name: string, policy: object): Promise<void> {
  const memory: number[] = [];
  const startedAt = performance.now();
  let report: BacktestReport | undefined;
  const paying = payWhile(server, () => !report?.done);
  const preview = (await server.call("POST", "/api/policy/preview", { policy })).body;
  for (report = preview.backtest as BacktestReport; !report.done;) {
    report = (await server.call("GET", `/api/policy/previews/${preview.id}/backtest`)).body as BacktestReport;
    memory.push(Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.child.pid)])) / 1024));
    line.update(`${name}: ${Math.round(report.progress * 100)}%`);
  }
  line.done();
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  const quarters = [0.25, 0.5, 0.75, 1].map((share) => memory[Math.ceil(memory.length * share) - 1]);
  print(
    `${name}: ${report.payments} payments in ${seconds} s, ${report.identical} identical, ${JSON.stringify(report.shifts)}`,
  );
  print(`  server memory after each quarter: ${quarters.join(", ")} MB\n  live payments meanwhile: ${await paying}`);
}

const folder = mkdtempSync(join(tmpdir(), "tripwire-backtest-"));
let server: Server | undefined;
try {
  writeFileSync(join(folder, "policy.json"), JSON.stringify(POLICY));
  await writeHistory(folder);
  server = await startServer({ folder, env: ENV });
  const idleUntil = performance.now() + 5000;
  print(`Live payments with no backtest: ${await payWhile(server, () => performance.now() < idleUntil)}`);
  await measure(server, "Unchanged policy", POLICY);
  await measure(server, "Tighter draft", {
    ...POLICY,
    tier1MinUsd: 0.4,
    budgets: [
      { agent: "*", per: "day", maxUsd: 70 },
      { payee: "*", per: "hour", maxCount: 2 },
    ],
  });
} finally {
  await server?.stop();
  rmSync(folder, { recursive: true, force: true });
}
