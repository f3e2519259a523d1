import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startLibsqlServer } from "@/e2e/fakes/libsql-server";
import { scriptedRail } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { scratchFolder } from "@/e2e/support/store";
import { verifyLedger } from "@/lib/insights/verify";
import { listPayments } from "@/lib/payments/search";
import { meta } from "./schema/ledger";

async function remote() {
  const server = await startLibsqlServer(join(scratchFolder(), "server.db"), "database-token");
  onTestFinished(server.stop);
  const env = { DATABASE_URL: server.url, DATABASE_AUTH_TOKEN: "database-token", TRIPWIRE_SECRET: "s".repeat(24) };
  const { rail, sent } = scriptedRail();
  const instance = () => testRuntime({ env, ports: { rail } });
  const loseNext = (pattern: RegExp, what: "request" | "reply") => {
    server.weather.lose = (sql) => (pattern.test(sql) ? ((server.weather.lose = undefined), what) : undefined);
  };
  return { server, env, sent, instance, loseNext };
}

test("instances that start together migrate once, and see each other's payments", async () => {
  const { instance } = await remote();
  const [first, second] = await Promise.all([instance(), instance(), instance()]);
  const { id } = await first.pay({ amountUsd: 25, requestKey: "k" });
  expect(await second.pay({ amountUsd: 25, requestKey: "k" })).toMatchObject({ id, status: "approved", policyVersion: 1 });
  expect(await verifyLedger(second.runtime)).toMatchObject({ ok: true });
});

test("a commit whose reply is lost is found by reading, and is not repeated", async () => {
  const { instance, loseNext, server, sent } = await remote();
  const { pay, runtime } = await instance();
  loseNext(/"COMMIT"/, "reply");
  expect((await pay()).status).toBe("approved");
  expect([server.counts.lost, sent.length, (await listPayments(runtime.db.read, {})).items.length]).toEqual([1, 1, 1]);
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
  const results = await Promise.allSettled([put("a"), put("b", "a"), db.write(() => Promise.reject(new Error("no"))), put("c")]);
  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "rejected", "fulfilled"]);
  loseNext(/select/, "reply");
  expect((await db.read.select().from(meta)).filter(({ value }) => value === "new").map(({ name }) => name)).toEqual(["a", "c"]);
});

test("a tier-0 payment takes few round trips", async () => {
  const { instance, server } = await remote();
  const { submit, runtime } = await instance();
  const payOne = (requestKey: string) => submit({ requestKey }).then(() => runtime.worker.settled());
  await payOne("first");
  const before = server.counts.trips;
  await payOne("second");
  expect(server.counts.trips - before).toBeLessThanOrEqual(12);
});

test("a wrong token stops the start without showing it", async () => {
  const { env } = await remote();
  const failure = await testRuntime({ env: { ...env, DATABASE_AUTH_TOKEN: "another-token" } }).catch((error) => error.message);
  expect(failure).toMatch(/Cannot open the database 127\.0\.0\.1/);
  expect(failure).not.toContain("another-token");
});
