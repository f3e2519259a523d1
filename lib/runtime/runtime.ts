import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "@/lib/config/config";
import { serverLessonsFile } from "@/lib/config/lessons";
import { serverlessNoticeOf } from "@/lib/config/rails";
import { type Clock, SECOND } from "@/lib/core/time";
import { BodyStore } from "@/lib/db/bodies/store";
import { createLessonBook } from "@/lib/lessons/book/book";
import { createEngine } from "@/lib/payments/create-engine";
import type { PaymentEngine, Ports } from "@/lib/payments/engine";
import { Feed } from "@/lib/payments/receipts/feed";
import { RENEW_EVERY_MS } from "@/lib/payments/worker";
import { adoptStartingPolicy } from "@/lib/policy/versions";
import { scanText } from "@/lib/screening/injection";
import { Background } from "./chores/background";
import { choresOf } from "./chores/chores";
import { connectLivePorts, type LivePorts } from "./live-ports";
import { mockPorts } from "./mock-ports";
import { connectPayouts, type PayoutsRuntime } from "./payouts";
import { closeStore, type OpenStore, openStore } from "./store";
import { createTelemetry, type Telemetry } from "./telemetry";
import { reclaimSpace } from "./upgrade";

/** How long a shutdown waits for calls in flight. What is still out then is recovered by the next start. */
const SHUTDOWN_GRACE_MS = 5 * SECOND;
const CLAIM_EVERY_MS = 100;

export interface Runtime extends PaymentEngine, OpenStore {
  feed: Feed;
  telemetry: Telemetry;
  /** Absent in live mode without Airwallex credentials. */
  payouts?: PayoutsRuntime;
  /** What the owner should be told at start. */
  notices: string[];
  /** Does all the work that is due, once, and waits for it. The background loop does the same by itself. */
  tick(): Promise<{ claimed: number }>;
  /** Ends streams and waits, and takes on no new work. `close` finishes the job. */
  beginClosing(): void;
  close(): Promise<void>;
}

export interface RuntimeOptions {
  clock?: Clock;
  /** Used in place of those that the settings pick. */
  ports?: Ports;
}

function assemble(store: OpenStore, ports: Ports, services: LivePorts, notices: string[]): Runtime {
  const { config } = store;
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const { live, privateHosts, rateLimitPerMin, database, limits } = config;
  const folder = database.kind === "file" ? `${database.path}.bodies` : undefined;
  const bodies = new BodyStore(store.db, { folder, maxBytes: limits.maxStoredBytes });
  const settings = { live, privateHosts, rateLimitPerMin, maxAnswerBytes: limits.maxAnswerBytes };
  const engine = createEngine({ ...store, ...settings, ports, bodies, closing: closing.signal });
  const { worker } = engine;
  const background = new Background(store.log);
  let closed: Promise<void> | undefined;

  async function shutDown(): Promise<void> {
    runtime.beginClosing();
    const grace = (ms: number): Promise<unknown> =>
      Promise.race([worker.settled(), sleep(ms, undefined, { ref: false })]);
    await grace(SHUTDOWN_GRACE_MS);
    worker.cutOff();
    await services.close();
    // Ending the adapters' children gives their payments an answer, which is worth a moment to record.
    await grace(SECOND);
    await Promise.race([background.stop(), sleep(SECOND, undefined, { ref: false })]);
    runtime.payouts?.simulator?.close();
    await closeStore(store);
  }

  const telemetry = createTelemetry(store);
  const runtime: Runtime = Object.assign(engine, {
    telemetry,
    onPaymentSaved: telemetry.onPaymentSaved,
    notices,
    payouts: connectPayouts(engine),
    feed: new Feed(engine),
    async tick() {
      try {
        return { claimed: await worker.claimDue() };
      } finally {
        await worker.settled();
        await Promise.all(chores.map((chore) => background.runOnce(chore)));
      }
    },
    beginClosing() {
      closing.abort();
      worker.stop();
    },
    close: () => (closed ??= shutDown()),
  });

  const railCannotRun = config.serverless && serverlessNoticeOf(config);
  if (railCannotRun) {
    // Every payment that this instance took further would fail.
    worker.stop();
    notices.push(railCannotRun);
  }
  const chores = choresOf(runtime);
  background.repeat({
    name: "leases",
    everyMs: RENEW_EVERY_MS,
    run: () => Promise.all([worker.renewLeases(), engine.calls.renewLeases()]),
  });
  if (config.background) {
    background.repeat({ name: "payments", everyMs: CLAIM_EVERY_MS, run: () => worker.claimDue() });
    for (const chore of chores) background.repeat(chore);
  }
  return runtime;
}

/** The one place where adapters are picked and features are joined. */
export async function createRuntime(config: Config, options: RuntimeOptions = {}): Promise<Runtime> {
  const store = await openStore(config, options.clock);
  try {
    reclaimSpace(config, store.log);
    const { notice } = await adoptStartingPolicy(store, {
      file: config.policyFile,
      live: config.live,
      bareHosts: config.privateHosts,
    });
    // The scanner compiles its rules on first use, which should not happen while the write lock is held.
    scanText("warm up");
    const services = await connectLivePorts(store);
    const lessons = createLessonBook({ file: serverLessonsFile(config.environment), log: store.log });
    const ports = { lessons, ...(config.live ? {} : mockPorts(store.clock)), ...services.ports, ...options.ports };
    return assemble(store, ports, services, notice ? [notice] : []);
  } catch (error) {
    await store.db.close();
    throw error;
  }
}
