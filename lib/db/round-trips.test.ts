import { join } from "node:path";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { startLibsqlServer } from "@/e2e/fakes/libsql-server";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { selling } from "@/e2e/fakes/merchant/facilitator";
import { offer } from "@/e2e/fakes/merchant/quotes";
import { startMerchant } from "@/e2e/fakes/merchant/server";
import { manualClock } from "@/e2e/support/clock";
import { testGateway } from "@/e2e/support/gateway";
import { gate } from "@/e2e/support/ports";
import { scratchFolder } from "@/e2e/support/store";
import { openDatabase } from "./database";
import { placeholdersFor, prepared } from "./prepared";
import { meta } from "./schema/ledger";
import { openCalls } from "./schema/payments";
import type { Tx } from "./sql";

const insert = prepared((db) => db.insert(meta).values(placeholdersFor(meta)));
const select = prepared((db) => db.select({ name: meta.name }).from(meta).orderBy(meta.name));

const send = (tx: Tx, name: string) => insert(tx.sql).send({ name, value: "" });
const namesIn = async (db: Tx["sql"]) => (await select(db).all()).map(({ name }) => name).join("");

async function remote() {
  const server = await startLibsqlServer(join(scratchFolder(), "server.db"), "token");
  onTestFinished(server.stop);
  async function instance() {
    const db = await openDatabase({ kind: "remote", url: server.url, authToken: "token" }, manualClock());
    onTestFinished(db.close);
    return db;
  }
  return { server, instance };
}

test("a gateway payment takes six round trips", async () => {
  const [{ server }, chain, merchant] = await Promise.all([remote(), startChain(), startMerchant()]);
  onTestFinished(async () => void (await Promise.all([chain.close(), merchant.close()])));
  const database = { DATABASE_URL: server.url, DATABASE_AUTH_TOKEN: "token", TRIPWIRE_SECRET: "s".repeat(24) };
  const env = { ...database, TRIPWIRE_RATE_LIMIT_PER_MIN: "100" };
  const { call, runtime } = await testGateway({ access: merchant.access, env });
  const url = merchant.route(selling(chain, offer(0.01)));
  let trips = 0;
  // On a slow machine, a wait polls for the payment and leases are renewed. Neither is a payment's own trip.
  const isPaymentsOwn = (text: string) => !/"seq\\", \\"id.* from \\"payments|set \\"(due_at|held_until)/.test(text);
  server.weather.lose = (text) => void (trips += Number(isPaymentsOwn(text)));

  const counts = [];
  for (let n = 0; n < 5; n++) {
    trips = 0;
    expect(await (await call(`${url}?${n}`)).json()).toEqual({ tide: "low" });
    await runtime.db.writeSoon(async () => undefined);
    counts.push(trips);
    await vi.waitFor(async () => expect(await runtime.db.read.select().from(openCalls)).toEqual([]));
  }
  expect(Math.min(...counts)).toBe(6);
});

test("what a transaction read as it began is never older than its lock, nor than its own writes", async () => {
  const { instance, server } = await remote();
  const [db, other] = [await instance(), await instance()];
  for (let n = 0; n < 2; n++) await db.write((tx) => namesIn(tx.sql));
  await other.write((tx) => send(tx, "a"));

  const before = server.counts.trips;
  expect(await db.write((tx) => namesIn(tx.sql))).toBe("a");
  expect(server.counts.trips - before).toBe(2);
  expect(await db.write((tx) => send(tx, "b").then(() => namesIn(tx.sql)))).toBe("ab");

  // Any of these would let a write change a table that it does not name.
  const indirect = sql`type = 'view' or sql like '%cascade%' or sql like '%set null%' or sql like '%set default%'
    or (type = 'trigger' and sql not like '%begin select raise(%')`;
  expect(
    await db.read
      .select({ name: sql`name` })
      .from(sql`sqlite_schema`)
      .where(indirect),
  ).toEqual([]);
});

test("a write that nobody waited for commits with its job, or nothing does", async () => {
  const db = await (await remote()).instance();
  const failing = (tx: Tx) => Promise.all([insert(tx.sql).run({ name: "a", value: "" }), send(tx, "x")]);
  const outcomes = async (...jobs: ((tx: Tx) => Promise<unknown>)[]) =>
    (await Promise.allSettled(jobs.map(db.write))).map(({ status }) => status === "fulfilled");

  expect(
    await outcomes(
      (tx) => send(tx, "a"),
      failing,
      (tx) => send(tx, "b"),
    ),
  ).toEqual([true, false, true]);
  expect(
    await outcomes(
      (tx) => send(tx, "c"),
      (tx) => send(tx, "a"),
    ),
  ).toEqual([false, false]);
  expect(
    await outcomes(
      (tx) => send(tx, "a"),
      (tx) => namesIn(tx.sql).catch(() => send(tx, "d")),
    ),
  ).toEqual([false, false]);
  expect(await namesIn(db.read)).toBe("ab");
});

test("a transaction that has lost its lock to another writer commits nothing", async () => {
  const { instance, server } = await remote();
  const [slow, other] = [await instance(), await instance()];
  const [began, stalled] = [gate(), gate()];
  server.weather.lockMs = 0;
  const written = slow.write(async (tx) => {
    await insert(tx.sql).run({ name: "a", value: "" });
    began.open();
    await stalled.opened;
    await namesIn(tx.sql).catch(() => undefined);
    await send(tx, "b");
  });
  await began.opened;
  await other.write((tx) => send(tx, "c"));
  stalled.open();
  await expect(written).rejects.toMatchObject({ code: "unavailable" });
  expect(await namesIn(slow.read)).toBe("c");
});

test("a write that was reported failed cannot land late, on top of newer ones", async () => {
  const db = await (await remote()).instance();
  const deliver = globalThis.fetch;
  let late: (() => Promise<Response>) | undefined;
  const spy = vi.spyOn(globalThis, "fetch").mockImplementationOnce(async (url, init) => {
    late = () => deliver(url, init);
    throw new Error("connection reset");
  });
  onTestFinished(() => spy.mockRestore());
  await expect(db.writeSoon((tx) => send(tx, "a"))).rejects.toMatchObject({ code: "unavailable" });
  await db.write((tx) => send(tx, "b"));
  expect((await late!()).status).toBe(200);
  expect(await namesIn(db.read)).toBe("b");
});
