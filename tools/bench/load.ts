import { execFileSync } from "node:child_process";
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { Pool } from "undici";
import type { Server } from "@/e2e/support/server";
import { keyOf, nthIntent, OWNER_TOKEN, PAYEES } from "./workload";

/** One request. It throws on a wrong answer, so that a refusal can never count as speed. */
export type Call = (pool: Pool) => Promise<void>;

export function get(path: string): Call {
  return async (pool) => {
    const headers = path === "/api/health" ? {} : { authorization: `Bearer ${OWNER_TOKEN}` };
    const { statusCode, body } = await pool.request({ method: "GET", path, headers });
    for await (const chunk of body) void chunk;
    if (statusCode !== 200) throw new Error(`GET ${path} answered ${statusCode}`);
  };
}

const run = Date.now().toString(36);
let sent = 0;

/** Returns only once the payment is decided at tier 0, settled and on disk. */
export function payment(payees = PAYEES): Call {
  return async (pool) => {
    const intent = nthIntent(run, sent++, payees);
    const headers = { authorization: `Bearer ${keyOf(intent.agentId)}`, "content-type": "application/json" };
    const { body } = await pool.request({
      method: "POST",
      path: "/api/intents?wait=30",
      headers,
      body: JSON.stringify(intent),
    });
    const text = await body.text();
    if (!text.includes('"status":"approved"') || !text.includes('"decidedTier":0'))
      throw new Error(`Not paid at tier 0: ${text}`);
  };
}

export interface Trial {
  server: Server;
  call: Call;
  connections: number;
  /** Runs for the length of the trial. Returns how to end it. */
  beside?: () => Promise<() => Promise<void>>;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;

async function runFor(ms: number, { server, call, connections, beside }: Trial) {
  const stop = await beside?.();
  const pool = new Pool(server.url, { connections });
  const times: number[] = [];
  const startedAt = performance.now();
  const client = async () => {
    for (let at = startedAt; at < startedAt + ms; at = performance.now()) {
      await call(pool);
      times.push(performance.now() - at);
    }
  };
  await Promise.all(Array.from({ length: connections }, client));
  const perSecond = times.length / ((performance.now() - startedAt) / 1000);
  await stop?.();
  await pool.close();
  return { perSecond, medianMs: median(times) };
}

export const CONNECTIONS = 32;
const ROUNDS = 3;

/** The default is about what the JavaScript engine takes to reach its full speed. */
export async function warmUp({ url }: Server, call: Call, calls = 5000) {
  const pool = new Pool(url, { connections: CONNECTIONS });
  let left = calls;
  const client = async () => {
    while (left-- > 0) await call(pool);
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, client));
  await pool.close();
}

/** Warms each trial up, then runs them in turn, so that the machine's drift falls on all alike. Gives each one's median round. */
export async function compare<Name extends string>(ms: number, trials: Record<Name, Trial>) {
  const entries = Object.entries<Trial>(trials).map(([name, trial]) => ({
    name,
    trial,
    rounds: [] as Awaited<ReturnType<typeof runFor>>[],
  }));
  for (const { trial } of entries) await runFor(ms / 2, trial);
  for (let round = 0; round < ROUNDS; round++) {
    for (const { trial, rounds } of entries) rounds.push(await runFor(ms, trial));
  }
  const results = entries.map(({ name, rounds }) => [
    name,
    { perSecond: median(rounds.map((r) => r.perSecond)), medianMs: median(rounds.map((r) => r.medianMs)) },
  ]);
  return Object.fromEntries(results) as Record<Name, { perSecond: number; medianMs: number }>;
}

/** A process's resident memory in MB, now and at its peak. Without Linux's /proc, both are the figure now. */
export function memoryOf(pid: number | undefined) {
  if (!existsSync(`/proc/${pid}/status`)) {
    const now = Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024);
    return { now, peak: now };
  }
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const megabytes = (field: string) => Math.round(Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024);
  return { now: megabytes("VmRSS"), peak: megabytes("VmHWM") };
}

/** The median time to append a page to a file beside the database and make it durable. */
export function fsyncMs(folder: string): number {
  const file = openSync(join(folder, "fsync-probe"), "w");
  const times = Array.from({ length: 200 }, () => {
    const startedAt = performance.now();
    writeSync(file, Buffer.alloc(4096, 1));
    fsyncSync(file);
    return performance.now() - startedAt;
  });
  closeSync(file);
  return median(times);
}

/** The processor time that all of a process's threads have had. Linux only. */
export function cpuMsOf(pid: number | undefined): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return (Number(user) + Number(system)) * 10;
}
