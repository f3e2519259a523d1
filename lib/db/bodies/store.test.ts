import { randomBytes } from "node:crypto";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Engine from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { startLibsqlServer } from "@/e2e/fakes/libsql-server";
import { manualClock } from "@/e2e/support/clock";
import { priced, scriptedRail } from "@/e2e/support/ports";
import { type TestRuntime, testRuntime, type TestRuntimeOptions } from "@/e2e/support/runtime";
import { scratchFolder } from "@/e2e/support/store";
import { sha256 } from "@/lib/core/json";
import { DAY, HOUR, MINUTE } from "@/lib/core/time";
import { readResponse, withExcerpts } from "@/lib/payments/receipts/responses";
import { listReceipts } from "@/lib/payments/receipts/search";
import { requirePayment } from "@/lib/payments/state/rows";
import { verifyLedger } from "@/lib/reports/verify";
import { firstBytes } from "@/lib/system/streams";

const ITEM = { url: "https://searchapi.example/item", amountUsd: 0.01 };
const image = (bytes: number) => Buffer.concat([Buffer.from("89504e47", "hex"), randomBytes(bytes - 4)]);

/** A runtime whose every purchase is answered with a new image of this size. */
async function buying(bytes: number, options: TestRuntimeOptions = {}) {
  const response = () => ({ status: 200, headers: { "content-type": "image/png" }, body: [image(bytes)] });
  const { rail } = scriptedRail({ send: () => ({ state: "paid", response: response() }) });
  const world = await testRuntime({ ...options, ports: { rail } });
  return { ...world, files: () => readdirSync(join(world.folder, "data/demo.db.bodies")) };
}

async function download({ runtime }: TestRuntime, id: string) {
  const { body } = await readResponse(runtime, await requirePayment(runtime.db.read, id), "original");
  return (await firstBytes(body, Infinity)).bytes;
}

describe("beside a local database", () => {
  test("a large answer is a file for seven days, and then its excerpt goes too", async () => {
    const world = await buying(100_000);
    const { id, response } = await world.pay(ITEM);
    expect([world.files(), sha256(await download(world, id))]).toEqual([[response?.sha256], response?.sha256]);
    await world.settle(7 * DAY);
    expect([world.files(), (await world.receipt(id)).response?.body]).toEqual([[], ""]);
    await expect(download(world, id)).rejects.toThrow(/kept for 7 days/);
  });

  test("a file that no row names, as a restore leaves, goes after seven days too", async () => {
    const world = await buying(100_000, { clock: manualClock(Date.now()) });
    await world.pay(ITEM);
    for (const name of [sha256("left over"), "notes.txt"])
      writeFileSync(join(world.folder, "data/demo.db.bodies", name), "left over");
    await world.settle(6 * DAY);
    expect(world.files()).toHaveLength(3);
    await world.settle(2 * DAY);
    expect(world.files()).toEqual(["notes.txt"]);

    // Every file is looked at, which is too much to do each minute.
    writeFileSync(join(world.folder, "data/demo.db.bodies", sha256("later")), "later");
    await world.settle(MINUTE);
    expect(world.files()).toHaveLength(2);
    await world.settle(HOUR);
    expect(world.files()).toEqual(["notes.txt"]);
  });

  test("pruning small answers shrinks the database file", async () => {
    const world = await buying(30_000);
    await Promise.all(Array.from({ length: 60 }, () => world.submit(ITEM)));
    await world.settle();
    const path = join(world.folder, "data/demo.db");
    const engine = new Engine(path);
    onTestFinished(() => void engine.close());
    const size = () => (engine.exec("PRAGMA wal_checkpoint(TRUNCATE)"), statSync(path).size);
    const before = size();
    await world.settle(7 * DAY);
    expect(before - size()).toBeGreaterThan(60 * 28_000);
  });

  test("past its limit the oldest go first, none within the hour, and nothing is signed while it is full", async () => {
    const world = await buying(700_000, { env: { TRIPWIRE_BODY_STORE_MB: "1" } });
    await world.pay(ITEM);
    await world.settle(1);
    const { response } = await world.pay(ITEM);
    expect(await world.pay(ITEM)).toMatchObject({ status: "blocked", payment: { errorCode: "not_carried" } });
    await world.settle(HOUR + 1);
    expect(world.files()).toEqual([response?.sha256]);
    expect((await world.pay(ITEM)).status).toBe("approved");
  });

  test("a request that waits for the owner outlives the seven days", async () => {
    const world = await buying(10, { policy: { ownerMinUsd: 0.01, approvalTtlMinutes: 43_200 } });
    const { id } = await world.pay({ ...ITEM, method: "POST", body: { text: "tide ".repeat(20_000) } });
    await world.settle(8 * DAY);
    expect((await world.answer(id, "approved")).status).toBe("approved");
  });

  test("a file that a killed process left half written is swept up", async () => {
    const world = await buying(10, { clock: manualClock(Date.now()) });
    await world.pay(ITEM);
    writeFileSync(join(world.folder, `data/demo.db.bodies/tripwire-${crypto.randomUUID()}.part`), "half");
    await world.settle();
    expect(world.files()).toHaveLength(1);
    await world.settle(2 * DAY);
    expect(world.files()).toEqual([]);
  });
});

describe("in a remote database", () => {
  async function remote(bytes: number) {
    const server = await startLibsqlServer(join(scratchFolder(), "server.db"), "database-token");
    onTestFinished(server.stop);
    const env = { DATABASE_URL: server.url, DATABASE_AUTH_TOKEN: "database-token", TRIPWIRE_SECRET: "s".repeat(24) };
    return { server, env, world: await buying(bytes, { env }), other: await testRuntime({ env }) };
  }

  test("an answer past the server's cap on a reply goes in pieces, and another instance reads it", async () => {
    const { server, world, other } = await remote(10_200_000);
    const { id, response } = await world.pay(ITEM);
    expect(sha256(await download(other, id))).toBe(response?.sha256);
    expect(server.counts.largestRequest).toBeLessThan(1_000_000);
  });

  test(
    "160 payments whose own rows are large are all taken up, listed and verified",
    { timeout: 120_000 },
    async () => {
      const { env } = await remote(10);
      const { rail } = scriptedRail({
        quote: () => priced(0.01, { terms: "x".repeat(70_000) }),
        send: () => ({ state: "unknown" }),
      });
      const world = await testRuntime({ env, ports: { rail } });
      await Promise.all(
        Array.from({ length: 160 }, (_, item) => world.submit({ ...ITEM, url: `${ITEM.url}/${item}` })),
      );
      await world.settle();
      rail.lookup = async () => ({ state: "paid" });
      await world.settle(HOUR);
      const { receipts } = await listReceipts(world.runtime.db.read, { limit: 200, status: "approved" }, "owner");
      expect([receipts.length, (await world.runtime.feed.after(0)).items.length > 100]).toEqual([160, true]);
      expect(await verifyLedger(world.runtime)).toMatchObject({ ok: true });
    },
  );

  test("160 images of 70 KB leave every list readable", { timeout: 120_000 }, async () => {
    const { world, other } = await remote(70_000);
    await Promise.all(Array.from({ length: 160 }, () => world.submit(ITEM)));
    await world.settle();
    const { receipts } = await listReceipts(other.runtime.db.read, { limit: 200 }, "owner");
    const shown = await withExcerpts(other.runtime, receipts);
    expect(shown.filter(({ response }) => response?.body.length === 65_536)).toHaveLength(160);
    expect(await verifyLedger(other.runtime)).toMatchObject({ ok: true });
  });
});
