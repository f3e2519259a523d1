import { join } from "node:path";
import Engine from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { startLibsqlServer } from "@/e2e/fakes/libsql-server";
import { gate, scriptedRail } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { scratchFolder } from "@/e2e/support/store";
import { MINUTE } from "@/lib/core/time";
import { verifyLedger } from "@/lib/reports/verify";
import { listPayments } from "@/lib/payments/receipts/search";
import { meta } from "./schema/ledger";

/** With a request key, which is looked up in a trip of its own. */
const TRIPS_A_PAYMENT = 5;

async function remote(script?: Parameters<typeof scriptedRail>[0]) {
  const path = join(scratchFolder(), "server.db");
  const server = await startLibsqlServer(path, "database-token");
  onTestFinished(server.stop);
  const env = { DATABASE_URL: server.url, DATABASE_AUTH_TOKEN: "database-token", TRIPWIRE_SECRET: "s".repeat(24) };
  const { rail, sent } = scriptedRail(script);
  const instance = () => testRuntime({ env: { ...env, TRIPWIRE_LOG_LEVEL: "silent" }, ports: { rail } });
  const loseNext = (pattern: RegExp, what: "request" | "reply") => {
    server.weather.lose = (sql) => (pattern.test(sql) ? ((server.weather.lose = undefined), what) : undefined);
  };
  const engine = new Engine(path, { timeout: 5000 });
  onTestFinished(() => void engine.close());
  return { server, env, sent, instance, loseNext, engine };
}

test("instances that start together migrate once, and see each other's payments", async () => {
  const { instance } = await remote();
  const [first, second] = await Promise.all([instance(), instance(), instance()]);
  const { id } = await first.pay({ amountUsd: 25, requestKey: "k" });
  expect(await second.pay({ amountUsd: 25, requestKey: "k" })).toMatchObject({
    id,
    status: "approved",
    policyVersion: 1,
  });
  expect(await verifyLedger(second.runtime)).toMatchObject({ ok: true });
});

test("a commit whose reply is lost is found by reading, and is not repeated", async () => {
  const { instance, loseNext, server, sent } = await remote();
  const { pay, runtime } = await instance();
  loseNext(/"COMMIT"/, "reply");
  expect((await pay()).status).toBe("approved");
  expect([server.counts.lost, sent.length, (await listPayments(runtime.db.read, {})).items.length]).toEqual([1, 1, 1]);
});

test("a commit in doubt is still found after other instances have committed thousands", async () => {
  const { instance, server, engine } = await remote();
  const [doubting, other] = [await instance(), await instance()];
  const held = gate();
  server.weather.lose = (sql) => {
    if (sql.includes("SELECT 1 FROM commit_marks")) return (held.open(), "request");
    return sql.includes('"COMMIT"') && server.counts.lost === 0 ? "reply" : undefined;
  };
  const written = doubting.runtime.db.write((tx) =>
    tx.sql
      .insert(meta)
      .values({ name: "a", value: "" })
      .then(() => "made"),
  );
  await held.opened;
  engine.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
    INSERT INTO commit_marks SELECT unixepoch() - iif(i % 2, 0, 3601), i FROM n`);
  await other.runtime.db.write(async () => undefined);
  server.weather.lose = undefined;
  expect(await written).toBe("made");
  expect(engine.prepare("SELECT count(*) FROM commit_marks WHERE length(mark) < 5").raw(true).all()).toEqual([[2500]]);
});

test.each(["request", "reply"] as const)(
  "whichever trip loses its %s, a payment is made exactly once",
  async (what) => {
    const { instance, server, sent } = await remote({ resendIsSafe: true });
    const { submit, settle, receipt, runtime } = await instance();
    for (let trip = 1; trip <= TRIPS_A_PAYMENT; trip++) {
      let left = trip;
      server.weather.lose = () => (--left === 0 ? (setImmediate(server.expireStreams), what) : undefined);
      const intent = { requestKey: `k${trip}`, amountUsd: trip / 100 };
      await submit(intent).catch((error) => expect(error.code).toBe("unavailable"));
      await runtime.worker.settled();
      server.weather.lose = undefined;
      const { payment } = await submit(intent);
      await settle(MINUTE);
      expect((await receipt(payment.id)).status, `trip ${trip}`).toBe("approved");
      expect([server.counts.lost, new Set(sent.map(({ request }) => JSON.stringify(request))).size]).toEqual([
        trip,
        trip,
      ]);
    }
    expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
  },
);

test("what the rail answered outlasts a lost request to the database, where it could not be asked again", async () => {
  const response = { status: 200, headers: { "content-type": "text/plain" }, body: [Buffer.from("goods")] };
  const { instance, loseNext, server } = await remote({
    send: () => (loseNext(/BEGIN IMMEDIATE/, "request"), { state: "paid", response }),
  });
  expect(await (await instance()).pay()).toMatchObject({ status: "approved", response: { body: "goods" } });
  expect(server.counts.lost).toBe(1);
});

test("a commit that never arrived is refused, and nothing is paid", async () => {
  const { instance, loseNext, sent } = await remote();
  const { pay, runtime } = await instance();
  loseNext(/"COMMIT"/, "request");
  await expect(pay()).rejects.toMatchObject({ code: "unavailable" });
  expect([sent, (await listPayments(runtime.db.read, {})).items]).toEqual([[], []]);
  expect((await pay()).status).toBe("approved");
});

test("a job that fails rolls back alone, and a lost read is tried again", async () => {
  const { instance, loseNext } = await remote();
  const { db } = (await instance()).runtime;
  const put = (...names: string[]) =>
    db.write(async (tx) => {
      for (const name of names) await tx.sql.insert(meta).values({ name, value: "new" });
    });
  const results = await Promise.allSettled([
    put("a"),
    put("b", "a"),
    db.write(() => Promise.reject(new Error("no"))),
    put("c"),
  ]);
  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "rejected", "fulfilled"]);
  loseNext(/select/, "reply");
  expect((await db.read.select().from(meta)).filter(({ value }) => value === "new").map(({ name }) => name)).toEqual([
    "a",
    "c",
  ]);
});

test("a wrong token stops the start without showing it", async () => {
  const { env } = await remote();
  const failure = await testRuntime({ env: { ...env, DATABASE_AUTH_TOKEN: "another-token" } }).catch(
    (error) => error.message,
  );
  expect(failure).toMatch(/Cannot open the database 127\.0\.0\.1/);
  expect(failure).not.toContain("another-token");
});

test("another Drizzle program's database is refused, and left as it was", async () => {
  const { instance, engine } = await remote();
  engine.exec(
    "CREATE TABLE __drizzle_migrations (id, hash, created_at); INSERT INTO __drizzle_migrations VALUES (1, 'a', 1)",
  );
  await expect(instance()).rejects.toThrow(/Cannot open the database .*another program.*left untouched/);
  expect(engine.prepare("SELECT name FROM sqlite_schema").raw(true).all()).toEqual([["__drizzle_migrations"]]);
});

test("a newer release's database is refused", async () => {
  const { instance, engine } = await remote();
  await instance();
  engine.exec("INSERT INTO __drizzle_migrations (hash, created_at) VALUES ('a', 9e15)");
  await expect(instance()).rejects.toThrow(/a newer release .* left untouched. Upgrade this one/);
});
