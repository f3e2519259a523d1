import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { Command, Option } from "commander";
import { ROOT, type Server, type Serving, startServer } from "@/e2e/support/server";
import { print, progress, report } from "@/lib/cli/output";
import {
  againstUnguarded,
  duringBurst,
  streamingRate,
  whileScreening,
  whileStreaming,
  withConfirmation,
} from "./gateway";
import { folderWith } from "./history";
import { HOOK_LIMITS, measureHook } from "./hook";
import { bytesKept } from "./kept";
import { withLargePolicy } from "./large-policy";
import { payment, warmUp } from "./load";
import { againstHealth, load, oneClient, onePayee, rateRatio, withDashboards } from "./rates";
import { roundTrips } from "./round-trips";
import { HEADING, lineOf, type Row, row } from "./row";
import { memory, pageTimes, startUp } from "./stored";
import { ENV, POLICY } from "./workload";

const MILLION = 1_000_000;
const QUICK_RECEIPTS = 20_000;

const shown = progress();
const servers: Server[] = [];
const folders: string[] = [];

/** Node's output goes to standard error, which leaves standard output to the table. */
const runNode = (...args: string[]) => execFileSync(process.execPath, args, { cwd: ROOT, stdio: ["ignore", 2, 2] });

async function start(options: { folder?: string; serving?: Serving } = {}) {
  const server = await startServer({ policy: POLICY, env: ENV, ...options });
  servers.push(server);
  return server;
}

async function warm(options: Parameters<typeof start>[0]) {
  const server = await start(options);
  await warmUp(server, payment());
  return server;
}

async function stored(receipts: number) {
  const folder = await folderWith(receipts, (written) => shown.update(`Writing history: ${written} of ${receipts}`));
  folders.push(folder);
  return folder;
}

let launched: Promise<Server> | undefined;
const launcher = () => (launched ??= warm({}));

const PARTS = {
  async *gateway() {
    yield* await againstUnguarded();
  },
  async *confirmed() {
    yield withConfirmation();
  },
  async *streams() {
    yield streamingRate();
    yield whileStreaming();
  },
  async *screening() {
    yield* await whileScreening();
  },
  async *burst() {
    yield duringBurst();
  },
  async *policy() {
    yield withLargePolicy();
  },
  async *kept() {
    yield bytesKept();
  },
  async *trips() {
    yield roundTrips();
  },
  async *rate() {
    yield againstHealth("Payments a second under `tripwire start`, to health", 1.5, await launcher());
  },
  async *next() {
    yield againstHealth("Payments a second under `next start`, to health", 0.5, await warm({ serving: "next" }));
  },
  async *latency() {
    yield oneClient(await launcher());
  },
  async *payee() {
    yield onePayee(await launcher());
  },
  async *dashboards() {
    yield withDashboards(await start(), await start());
  },
  async *hook() {
    const { ratio, hookMs, bareMs, worstCaseMs } = measureHook();
    yield row(
      "The hook with 100 lessons, to `node -e 0`",
      ratio,
      { atMost: HOOK_LIMITS.ratio },
      `${hookMs.toFixed(0)} against ${bareMs.toFixed(0)} ms`,
    );
    yield row(
      "The hook on 1 MB and a runaway pattern",
      worstCaseMs,
      { atMost: HOOK_LIMITS.worstCaseMs },
      "median of three",
      " ms",
    );
  },
  async *million() {
    const [many, few] = [await stored(MILLION), await stored(1000)];
    yield startUp(many, few);
    yield* pageTimes(await start({ folder: many }), await start({ folder: few }));
    const [full, empty] = [await warm({ folder: many }), await warm({})];
    yield rateRatio("Payments a second at 1,000,000 receipts, to none", 0.8, load(full), load(empty));
  },
  async *memory() {
    const receipts = options.quick ? QUICK_RECEIPTS : MILLION;
    yield* memory(await start({ folder: await stored(receipts) }), receipts.toLocaleString("en"));
  },
} satisfies Record<string, () => AsyncGenerator<Row>>;

type Part = keyof typeof PARTS | "backtest";
const ALL = [...Object.keys(PARTS), "backtest"] as Part[];
const SLOW: Part[] = ["million", "backtest"];

const options = new Command("npm run bench --")
  .description("Measure the production build over HTTP, and compare each figure with its target")
  .option("--quick", "leave out the million receipts and the backtest")
  .addOption(new Option("--only <parts...>", "run only these").choices(ALL))
  .option("--json", "print JSON")
  .parse()
  .opts<{ quick?: boolean; only?: Part[]; json?: boolean }>();

async function cleanUp(kept?: Server) {
  await Promise.all(servers.splice(0).map((server) => (server === kept ? servers.push(kept) : server.stop())));
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}

runNode("scripts/build.js");
const machine = `${availableParallelism()} × ${cpus()[0]?.model}, Node ${process.versions.node}, load average ${loadavg()[0]?.toFixed(1)} at the start`;
const rows: Row[] = [];
if (!options.json) print(`${machine}\n\n${HEADING}`);
try {
  for (const part of options.only ?? ALL.filter((name) => !(options.quick && SLOW.includes(name)))) {
    if (part === "backtest") runNode("--import", "tsx", "tools/bench/backtest.ts");
    else {
      for await (const result of PARTS[part]()) {
        shown.done();
        rows.push(result);
        if (!options.json) print(lineOf(result));
      }
    }
    await cleanUp(await launched);
  }
} finally {
  await cleanUp();
}
const targets = rows.filter(({ target }) => target);
report(options, { machine, rows }, `\n${targets.filter(({ met }) => met).length} of ${targets.length} targets met.`);
