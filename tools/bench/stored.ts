import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { type Server, spawnTripwire, startServer } from "@/e2e/support/server";
import { type Call, compare, get, median, memoryOf, payment, warmUp } from "./load";
import { type Row, row } from "./row";
import { AGENTS, ENV, OWNER_TOKEN, PAYEES, POLICY } from "./workload";

const ROUND_MS = 400;
const MOST_MEGABYTES = 400;
const FLAT = { atMost: 1.25 };
const MOST_GROWTH = { atMost: 2 };

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

/** Pages of one row where a filter finds only one among a thousand receipts, so that both servers send as much. */
const FILTERS = {
  status: "status=approved",
  agent: `agent=${AGENTS[1]}`,
  payee: `payee=${PAYEES[0]}&limit=1`,
  dates: `from=${daysAgo(60)}&to=${daysAgo(30)}`,
  text: "q=lookup",
  "agent and status": `agent=${AGENTS[1]}&status=blocked`,
  "payee and status": `payee=${PAYEES[0]}&status=approved&limit=1`,
  "payee and agent": `payee=${PAYEES[0]}&agent=${AGENTS[0]}&limit=1`,
};

function timeRatio(measure: string, manyMs: number, fewMs: number): Row {
  return row(
    `${measure} at 1,000,000 receipts, to 1,000`,
    manyMs / fewMs,
    MOST_GROWTH,
    `${manyMs.toFixed(1)} against ${fewMs.toFixed(1)} ms`,
  );
}

async function oldReceipt(server: Server): Promise<Call> {
  const { body } = await server.call("GET", `/api/receipts?limit=1&to=${daysAgo(45)}`);
  return get(`/r/${body.receipts[0].id}`);
}

export async function* pageTimes(many: Server, few: Server): AsyncGenerator<Row> {
  async function time(measure: string, onMany: Call, onFew = onMany) {
    const times = await compare(ROUND_MS, {
      many: { server: many, call: onMany, connections: 1 },
      few: { server: few, call: onFew, connections: 1 },
    });
    return timeRatio(measure, times.many.medianMs, times.few.medianMs);
  }
  for (const server of [many, few]) await warmUp(server, get("/"), 60);
  yield time("Overview", get("/"));
  yield time("Overview by payee", get("/?by=payee"));
  yield time("Receipt page", await oldReceipt(many), await oldReceipt(few));
  const lists: Row[] = [];
  for (const [name, query] of Object.entries(FILTERS)) {
    const result = await time("Slowest filtered list", get(`/api/receipts?${query}`));
    lists.push({ ...result, detail: `${result.detail}, by ${name}` });
  }
  yield lists.reduce((worst, next) => (next.value > worst.value ? next : worst));
  yield time("A text search that finds nothing", get("/api/receipts?q=nothing-matches"));
}

/** From launching the process to its first paid receipt. */
async function startMs(folder: string): Promise<number> {
  const startedAt = performance.now();
  const server = await startServer({ folder, policy: POLICY, env: ENV });
  try {
    await warmUp(server, payment(), 1);
    return performance.now() - startedAt;
  } finally {
    await server.stop();
  }
}

export async function startUp(many: string, few: string): Promise<Row> {
  const rounds = [];
  for (let round = 0; round < 3; round++) rounds.push({ many: await startMs(many), few: await startMs(few) });
  return timeRatio("Start-up", median(rounds.map(({ many }) => many)), median(rounds.map(({ few }) => few)));
}

async function verify({ url }: Server) {
  const pool = new Pool(url, { headersTimeout: 0 });
  const { body } = await pool.request({
    method: "GET",
    path: "/api/ledger/verify",
    headers: { authorization: `Bearer ${OWNER_TOKEN}` },
  });
  const verdict = await body.text();
  await pool.close();
  if (!verdict.includes('"ok":true')) throw new Error(`The ledger does not verify: ${verdict}`);
}

/** A backup is a process of its own. Returns its peak memory. */
async function backUp({ folder, env }: Server): Promise<number> {
  const { child, printed, exited } = spawnTripwire(["backup", "bench.backup"], {
    folder,
    env: { ...env, TRIPWIRE_PASSPHRASE: OWNER_TOKEN },
  });
  let peak = 0;
  for (; child.exitCode === null && child.signalCode === null; await sleep(100))
    peak = Math.max(peak, memoryOf(child.pid).peak || 0);
  if ((await exited) !== 0) throw new Error(`The backup failed: ${printed.stderr}`);
  return peak;
}

/** The peak covers the server's whole life. */
export async function* memory(server: Server, receipts: string): AsyncGenerator<Row> {
  const steps = {
    load: () => warmUp(server, payment(), 10_000),
    "CSV export": () => warmUp(server, get("/api/receipts?format=csv"), 1),
    verify: () => verify(server),
    "load again": () => warmUp(server, payment(), 10_000),
  };
  const after: string[] = [];
  const sizes: number[] = [];
  for (const [name, step] of Object.entries(steps)) {
    const startedAt = performance.now();
    await step();
    sizes.push(memoryOf(server.child.pid).now);
    after.push(`${name} ${sizes.at(-1)} MB (${Math.round((performance.now() - startedAt) / 1000)} s)`);
  }
  const backup = await backUp(server);
  const [first, most] = [sizes[0]!, Math.max(...sizes)];
  yield row("Memory at its most, to that after the first load", most / first, FLAT, `${most} against ${first} MB`);
  yield row(
    `Peak memory with ${receipts} receipts`,
    Math.max(memoryOf(server.child.pid).peak, backup),
    { atMost: MOST_MEGABYTES },
    `after ${after.join(", ")}; backup ${backup} MB`,
    " MB",
  );
}
