import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { allReceipts, openEvents, untilQuiet } from "@/e2e/support/api";
import { anIntent } from "@/e2e/support/intents";
import { runTripwire, startServer } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { demoPolicy } from "@/lib/ladder/demo-policy";

const LIVE = {
  TRIPWIRE_RAIL: "x402",
  TRIPWIRE_OWNER_TOKEN: "o".repeat(24),
  TRIPWIRE_AGENT_KEYS: `a:${"k".repeat(24)}`,
  POLICY_FILE: "policy.json",
};
const start = (folder: string, env = {}) => runTripwire(["start"], { folder, env: { PORT: "0", ...env } });
const refusal = (message: RegExp) => ({ code: 1, stdout: "", stderr: expect.stringMatching(message) });

test("kill -9 in mid-traffic loses nothing that was acknowledged, and the rest resumes", async () => {
  const options = {
    folder: scratchFolder(),
    policy: { ...demoPolicy(), allowanceUsd: 1e6, tier2MinUsd: 1e5, duplicateWindowMinutes: 0 },
    env: { TRIPWIRE_RATE_LIMIT_PER_MIN: "0" },
  };
  const doomed = await startServer(options);
  const acknowledged = new Map<string, object>();
  let sent = 0;
  const client = async () => {
    for (;;) {
      const intent = anIntent({ requestKey: `k${sent}`, amountUsd: sent++ % 2 ? 0.1 : 2 });
      acknowledged.set((await doomed.call("POST", "/api/intents", intent)).body.id, intent);
      if (acknowledged.size === 200) await doomed.kill();
    }
  };
  await Promise.allSettled(Array.from({ length: 16 }, client));

  const server = await startServer(options);
  onTestFinished(server.stop);
  await untilQuiet(server);
  const receipts = await allReceipts(server);
  expect(receipts.map(({ id }) => id)).toEqual(expect.arrayContaining([...acknowledged.keys()]));
  expect(new Set(receipts.map(({ status }) => status))).toEqual(new Set(["approved"]));
  expect(new Set(receipts.map(({ intent }) => intent.requestKey)).size).toBe(receipts.length);
  const [id, intent] = [...acknowledged].at(-1)!;
  expect((await server.call("POST", "/api/intents", intent)).body).toMatchObject({ id, duplicate: true });
  const paid = receipts.reduce((sum, { payment }) => sum + payment!.amountUsd!, 0);
  expect((await server.call("GET", "/api/state")).body.spentUsd).toBeCloseTo(paid, 6);
  expect((await server.call("GET", "/api/ledger/verify")).body.ok).toBe(true);
});

test("a busy port stops a second start; SIGTERM ends the first though a stream is open; its data stays its own", async () => {
  const folder = scratchFolder();
  const server = await startServer({ folder, policy: demoPolicy() });
  expect(await start(folder, { PORT: String(server.port) })).toEqual(
    refusal(/^Port \d+ on 127.0.0.1 is in use\..*PORT.*\n$/),
  );
  const stream = await openEvents(server, {});
  expect(await server.kill("SIGTERM")).toBe(0);
  expect(await stream.next().catch(() => undefined)).toBeUndefined();
  expect(await start(folder, { ...LIVE, STATE_FILE: "data/demo.db" })).toEqual(refusal(/holds demo data/));
  expect(await start(folder, { TRIPWIRE_SECRET: "s".repeat(24) })).toEqual(refusal(/written with another secret/));
});

test("a bad setting, a bad policy or a database that is unreadable or gone each stop the start", async () => {
  const folder = scratchFolder();
  expect(await start(folder, { HOST: "0.0.0.0" })).toEqual(refusal(/TRIPWIRE_OWNER_TOKEN is required/));
  writeFileSync(join(folder, "policy.json"), '{"allowanceUsd": 5, "perPaymentCapUsd": 5, "denylist": []}');
  expect(await start(folder, { POLICY_FILE: "policy.json" })).toEqual(refusal(/policy\.json.*denylist.*denyList/s));

  const database = join(folder, "data/live.db");
  mkdirSync(join(folder, "data"), { recursive: true });
  writeFileSync(database, "no database ".repeat(999));
  expect(await start(folder, LIVE)).toEqual(refusal(/Cannot open the database .*live\.db/));
  expect(readFileSync(database, "utf8")).toBe("no database ".repeat(999));
  rmSync(database);
  writeFileSync(`${database}.head`, "{}");
  expect(await start(folder, LIVE)).toEqual(refusal(/is gone, though it has been used/));
  writeFileSync(database, "");
  expect(await start(folder, LIVE)).toEqual(refusal(/is empty, though it has been used/));
});

test("the terminal demo plays seven payments and keeps nothing", async () => {
  const folder = scratchFolder();
  const { stdout } = await runTripwire(["demo", "--json"], { folder, env: LIVE });
  const endings = JSON.parse(stdout).receipts.map(({ decidedTier, code = "paid" }: never) => `${decidedTier} ${code}`);
  expect(endings).toEqual(["0 paid", "1 paid", "3 declined", "2 paid", "1 paid", "3 declined", "0 payee_denied"]);
  expect(() => readFileSync(join(folder, "data/secret"))).toThrow();
});
