import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Readable } from "node:stream";
import { sql } from "drizzle-orm";
import Engine from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { startLibsqlServer } from "@/e2e/fakes/libsql-server";
import { scriptedRail } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { scratchFolder } from "@/e2e/support/store";
import { loadConfig } from "@/lib/config/config";
import { MB } from "@/lib/core/bytes";
import { sha256 } from "@/lib/core/json";
import { snapshot } from "@/lib/db/copy";
import { schemaVersionOf } from "@/lib/db/migrate";
import { listPayments } from "@/lib/payments/receipts/search";
import { verifyLedger } from "@/lib/reports/verify";
import type { Runtime } from "@/lib/runtime/runtime";
import { withStore } from "@/lib/runtime/store";
import { readHalt } from "@/lib/safety/halt";
import { writeBackup } from "./backup";
import { restoreBackup } from "./restore";

const PASSPHRASE = "a long enough passphrase";

async function remote() {
  const path = join(scratchFolder(), "server.db");
  const server = await startLibsqlServer(path, "database-token");
  onTestFinished(server.stop);
  return {
    path,
    server,
    env: { DATABASE_URL: server.url, DATABASE_AUTH_TOKEN: "database-token", TRIPWIRE_SECRET: "s".repeat(24) },
  };
}

test("a remote database is backed up while it runs, and restores into another, also after an upload broke off", async () => {
  const [first, second] = [await remote(), await remote()];
  const goods = randomBytes(3 * MB);
  const response = { status: 200, headers: { "content-type": "image/png" }, body: [goods] };
  const { rail } = scriptedRail({ send: () => ({ state: "paid", response }) });
  const source = await testRuntime({ env: first.env, ports: { rail } });
  const { id } = await source.pay({ purpose: "A tide chart" });
  const { file } = await writeBackup(source.runtime.config, join(scratchFolder(), "a.backup"), PASSPHRASE);

  const folder = scratchFolder();
  const restore = (variables: Record<string, string>) =>
    restoreBackup(loadConfig({ cwd: folder, variables, problems: [] }), file, PASSPHRASE, { force: true });
  await expect(restore(first.env)).rejects.toThrow(/holds data/);
  expect(readdirSync(folder)).toEqual([]);

  second.server.weather.lose = (sql) => (sql.includes("CREATE TRIGGER") ? "request" : undefined);
  await expect(restore(second.env)).rejects.toThrow(/run this again/);
  second.server.weather.lose = undefined;
  await expect(testRuntime({ env: second.env })).rejects.toThrow(/a restore into it has not finished/);

  expect(await restore(second.env)).toMatchObject({ ledgerProblem: undefined, keptAside: [] });
  const { runtime, settle } = await testRuntime({ env: second.env, folder });
  await settle();
  expect(await readHalt(runtime)).toMatchObject({ reason: expect.stringContaining("restored") });
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
  expect((await listPayments(runtime.db.read, { q: "tide" })).items).toMatchObject([{ id }]);
  expect(goods.equals(await buffer(Readable.from(runtime.bodies.read(sha256(goods)))))).toBe(true);
});

test("no command migrates a database under an older server, and a backup names a download that broke off", async () => {
  const { server, env } = await remote();
  const { runtime: local } = await testRuntime();
  const { runtime } = await testRuntime({ env });
  const backUp = ({ config }: Runtime) => writeBackup(config, join(scratchFolder(), "a.backup"), PASSPHRASE);

  server.weather.lose = (sql) => (sql.includes("pragma_table_info") ? "request" : undefined);
  await expect.soft(backUp(runtime)).rejects.toThrow(/The database 127.* failed .* run this again/);
  server.weather.lose = undefined;

  for (const running of [local, runtime]) {
    const forget = sql`delete from __drizzle_migrations where id = (select max(id) from __drizzle_migrations)`;
    await running.db.write((tx) => tx.sql.run(forget));
    const version = await schemaVersionOf(running.db.read);
    await expect.soft(backUp(running)).rejects.toThrow(/An older release wrote/);
    await expect.soft(withStore(running.config, verifyLedger)).rejects.toThrow(/An older release wrote/);
    expect(await schemaVersionOf(running.db.read)).toBe(version);
  }
});

test("a command names a database file that it cannot open", async () => {
  const config = loadConfig({ cwd: scratchFolder(), variables: {}, problems: [] });
  mkdirSync(join(config.dataDir, "demo.db"), { recursive: true });
  await expect(withStore(config, verifyLedger)).rejects.toThrow(/Cannot open the database .*demo\.db/);
});

test("a value that no reply can hold is copied in pieces", async () => {
  const { path, server } = await remote();
  const copy = join(scratchFolder(), "copy.db");
  const digestIn = (file: string, setUp = "") => {
    const engine = new Engine(file);
    engine.exec(setUp);
    const rows = engine.prepare("SELECT name, typeof(value), hex(value) FROM meta").raw(true).all();
    engine.close();
    return sha256(JSON.stringify(rows));
  };
  const original = digestIn(
    path,
    "CREATE TABLE meta (name, value); INSERT INTO meta VALUES (1, 'ü'), ('b', randomblob(8e6)), (null, 0.5)",
  );
  await snapshot({ kind: "remote", url: server.url, authToken: "database-token" }, copy);
  expect(digestIn(copy)).toBe(original);
});
