import { readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import Engine from "libsql";
import { describe, expect, test } from "vitest";
import { manualClock } from "@/e2e/support/clock";
import { testRuntime } from "@/e2e/support/runtime";
import { scratchFolder } from "@/e2e/support/store";
import { MB } from "@/lib/core/bytes";
import { listPayments } from "@/lib/payments/receipts/search";
import { candidatesFor } from "@/lib/payments/receipts/search-index";
import { verifyLedger } from "@/lib/reports/verify";
import { ACCESS, readRecorded, type Recording, RELEASES, unpack } from "./recording";

function ask(path: string, sql: string) {
  const engine = new Engine(path);
  const rows = engine.prepare(sql).raw(true).all().flat();
  engine.close();
  return rows;
}

function recorded(release: string) {
  const folder = scratchFolder();
  unpack(release, "demo", folder);
  const { at } = readRecorded<Recording>(release, "demo.json");
  const start = () => testRuntime({ folder, env: ACCESS, clock: manualClock(at) });
  return { folder, path: join(folder, "data/demo.db"), start };
}

describe.each(RELEASES)("a database of %s", (release) => {
  test("is copied before it is migrated, once, and the copy can take its place", async () => {
    const { folder, path, start } = recorded(release);
    const contentsOf = (file: string) =>
      ["sql FROM sqlite_schema ORDER BY 1", "hash FROM ledger_events"].map((what) => ask(file, `SELECT ${what}`));
    const [before, head] = [contentsOf(path), readFileSync(`${path}.head`)];
    await (await start()).runtime.close();
    await (await start()).runtime.close();

    const copies = readdirSync(join(folder, "data")).filter((name) => name.includes("before-upgrade"));
    expect(copies).toEqual([expect.stringMatching(/^demo\.db\.before-upgrade-\d+$/), `${copies[0]}.head`]);
    const copy = join(folder, "data", copies[0]!);
    expect([contentsOf(copy), readFileSync(`${copy}.head`), statSync(copy).mode & 0o777]).toEqual([
      before,
      head,
      0o600,
    ]);

    for (const suffix of ["-wal", "-shm"]) rmSync(path + suffix, { force: true });
    for (const suffix of ["", ".head"]) renameSync(copy + suffix, path + suffix);
    expect(await verifyLedger((await start()).runtime)).toMatchObject({ ok: true });
  });

  test("is indexed, and gives its free space back", async () => {
    const { path, start } = recorded(release);
    const engine = new Engine(path);
    engine.exec("CREATE TABLE pruned AS SELECT zeroblob(8e6); DROP TABLE pruned; PRAGMA wal_checkpoint(TRUNCATE)");
    engine.close();
    expect(statSync(path).size).toBeGreaterThan(7 * MB);

    const { runtime, settle } = await start();
    const { read } = runtime.db;
    expect([statSync(path).size < 2 * MB, ask(path, "PRAGMA auto_vacuum")]).toEqual([true, [1]]);
    await settle();
    expect(await candidatesFor(read, ["NOTHING-MATCHES"], Number.MAX_SAFE_INTEGER, 10)).toEqual([]);
    const { items } = await listPayments(read, { limit: 200 });
    expect((await listPayments(read, { q: "PI_", limit: 200 })).items).toEqual(items);
    expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
  });
});
