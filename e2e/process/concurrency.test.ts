import { afterAll, beforeAll, expect, test } from "vitest";
import { allReceipts, untilQuiet } from "@/e2e/support/api";
import { anIntent } from "@/e2e/support/intents";
import { runTripwire, type Server, startServer } from "@/e2e/support/server";
import { demoPolicy } from "@/lib/ladder/demo-policy";

// The review line is out of reach here, so that every intent that fits the allowance is paid.
const policy = { ...demoPolicy(), tier2MinUsd: 1000, autoPause: false };
const env = { TRIPWIRE_RATE_LIMIT_PER_MIN: "0" };
let servers: [Server, Server];

beforeAll(async () => {
  const first = await startServer({ policy, env });
  servers = [first, await startServer({ policy, env, folder: first.folder })];
});
afterAll(async () => {
  for (const server of servers.toReversed()) await server.stop();
});

const submit = (n: number, fields = {}, query = "") =>
  servers[n % 2]!.call("POST", `/api/intents${query}`, anIntent(fields));

test("2,000 intents at once, over two processes, never take more than the allowance", async () => {
  const replies = await Promise.all(Array.from({ length: 2000 }, (_, n) => submit(n)));
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([202]));
  // Nothing frees a reserve in this test, so what was admitted is the most that was ever counted.
  expect(replies.filter(({ body }) => body.status !== "blocked")).toHaveLength(1000);
  await untilQuiet(servers[0]);
  expect(await allReceipts(servers[1], "status=approved")).toHaveLength(1000);
  expect((await servers[0].call("GET", "/api/state")).body).toMatchObject({ spentUsd: 100, reservedUsd: 0 });
  expect((await servers[1].call("GET", "/api/ledger/verify")).body.ok).toBe(true);
});

test("50 submits of one request key, over two processes, make one payment", async () => {
  await servers[0].call("POST", "/api/demo/reset");
  const replies = await Promise.all(
    Array.from({ length: 50 }, (_, n) => submit(n, { requestKey: "once" }, "?wait=30")),
  );
  expect(replies.filter(({ status }) => status === 202)).toHaveLength(1);
  expect(new Set(replies.map(({ body }) => `${body.id} ${body.status}`)).size).toBe(1);
  expect(await allReceipts(servers[0])).toMatchObject([{ status: "approved" }]);
});

test("once `halt` has returned under load, neither process starts a payment", async () => {
  let halted = false;
  const traffic = Array.from({ length: 4 }, async (_, n) => {
    while (!halted) await submit(n, { amountUsd: 0.001 }, "?wait=30");
  });
  const { code } = await runTripwire(["halt", "--reason", "drill"], { folder: servers[0].folder });
  const returnedAt = Date.now();
  const after = await Promise.all([submit(0), submit(1)]);
  halted = true;
  await Promise.all(traffic);
  expect([code, ...after.map(({ body }) => body.status)]).toEqual([0, "blocked", "blocked"]);
  const paid = await allReceipts(servers[0], "status=approved");
  expect(paid.length).toBeGreaterThan(1);
  expect(paid.filter(({ decidedAt }) => Date.parse(decidedAt!) > returnedAt)).toEqual([]);

  await runTripwire(["resume"], { folder: servers[0].folder });
  expect((await submit(1, {}, "?wait=30")).body.status).toBe("approved");
});
