import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import Engine from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { allReceipts, untilQuiet } from "@/e2e/support/api";
import { anIntent } from "@/e2e/support/intents";
import { testRuntime } from "@/e2e/support/runtime";
import { PROGRAM, runTripwire, type Server, startServer } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { demoPolicy } from "@/lib/ladder/demo-policy";

const PASSPHRASE = "a long enough passphrase";
const policy = { ...demoPolicy(), allowanceUsd: 1e6, tier1MinUsd: 1e5, tier2MinUsd: 1e5, duplicateWindowMinutes: 0 };
const submit = (server: Server, requestKey: string) =>
  server.call("POST", "/api/intents?wait=30", anIntent({ requestKey, amountUsd: 0.001 }));
const UNAVAILABLE = { status: 503, body: { error: expect.anything() } };

async function serve(folder = scratchFolder()) {
  const server = await startServer({ folder, policy, env: { TRIPWIRE_RATE_LIMIT_PER_MIN: "0" } });
  onTestFinished(server.stop);
  return server;
}

async function expectIntact(server: Server, acknowledged: string[]) {
  await untilQuiet(server);
  expect((await allReceipts(server)).map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
  expect((await server.call("GET", "/api/ledger/verify")).body.ok).toBe(true);
}

test("backup under load, wipe, restore: the same receipts, halted, and the ledger verifies", async () => {
  const server = await serve();
  const { folder } = server;
  const run = (args: string[], input = PASSPHRASE) => runTripwire(args, { folder, input });
  const earlier = await Promise.all(Array.from({ length: 20 }, (_, n) => submit(server, `early${n}`)));
  const receipts = await allReceipts(server);
  expect(receipts).toHaveLength(earlier.length);
  let [loaded, sent] = [true, 0];
  const load = Array.from({ length: 4 }, async () => {
    while (loaded) expect((await submit(server, `k${sent++}`)).body.status).toBe("approved");
  });
  expect(await run(["backup", "a.backup"]).finally(() => (loaded = false))).toMatchObject({ code: 0 });
  await Promise.all(load);
  expect(statSync(join(folder, "a.backup")).mode & 0o777).toBe(0o600);
  expect((await run(["restore", "a.backup", "--force"])).stderr).toMatch(/Stop the server/);
  await server.stop();
  rmSync(join(folder, "data"), { recursive: true });

  const bytes = readFileSync(join(folder, "a.backup"));
  bytes[bytes.length - 100]! ^= 1;
  writeFileSync(join(folder, "flipped.backup"), bytes);
  expect(await run(["restore", "flipped.backup"])).toMatchObject({ code: 1, stderr: expect.stringMatching(/damaged/) });
  expect(await run(["restore", "a.backup"], "wrong")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/passphrase is wrong/),
  });
  expect(existsSync(join(folder, "data"))).toBe(false);

  expect(await run(["restore", "a.backup"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Restored/) });
  expect(JSON.parse((await run(["ledger", "verify", "--json"])).stdout)).toMatchObject({ ok: true, anchored: true });
  expect(await run(["ledger", "verify", "--head", `1:${"0".repeat(64)}`])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/cut off/),
  });
  const restored = await serve(folder);
  const after = await allReceipts(restored);
  expect(after).toEqual(expect.arrayContaining(receipts));
  expect(after.filter(({ status }) => status !== "approved" && status !== "payment_unknown")).toEqual([]);
  expect(JSON.stringify((await submit(restored, "late")).body)).toMatch(/halted/);
});

test("Ctrl-C during a backup leaves no unencrypted copy and no partial file", async () => {
  const { folder } = await testRuntime();
  const env = { NODE_ENV: "production", TRIPWIRE_PASSPHRASE: PASSPHRASE } as const;
  const child = spawn(process.execPath, [PROGRAM, "backup", "a.backup"], { cwd: folder, env });
  const watcher = watch(folder, (_event, name) => name?.endsWith(".partial") && child.kill("SIGINT"));
  await once(child, "exit").finally(() => watcher.close());
  expect(child.killed).toBe(true);
  expect(readdirSync(folder, { recursive: true }).join()).not.toMatch(/\.backup-|\.partial/);
});

test("a full disk gives 503 until there is room again", async () => {
  const server = await serve();
  const limitFiles = (bytes: number | string) =>
    execFileSync("prlimit", [`--pid=${server.child.pid}`, `--fsize=${bytes}:`]);
  const acknowledged = [(await submit(server, "first")).body.id];
  limitFiles(4096);
  expect(await submit(server, "second")).toMatchObject(UNAVAILABLE);
  limitFiles("unlimited");
  const retried = await submit(server, "second");
  expect(retried.body.status).toBe("approved");
  await server.kill();
  await expectIntact(await serve(server.folder), [...acknowledged, retried.body.id]);
});

test("a locked database gives 503 until the lock is gone, and so does a vanished one until it is back", async () => {
  const server = await serve();
  const path = join(server.folder, "data/demo.db");
  const acknowledged = [(await submit(server, "first")).body.id];
  const intruder = new Engine(path, { timeout: 5000 });
  intruder.exec("BEGIN IMMEDIATE");
  expect(await submit(server, "locked")).toMatchObject(UNAVAILABLE);
  intruder.exec("ROLLBACK");
  intruder.close();
  acknowledged.push((await submit(server, "locked")).body.id);

  renameSync(path, `${path}.away`);
  expect(await submit(server, "vanished")).toMatchObject(UNAVAILABLE);
  renameSync(`${path}.away`, path);
  acknowledged.push((await submit(server, "vanished")).body.id);
  await server.kill();
  await expectIntact(await serve(server.folder), acknowledged);
});
