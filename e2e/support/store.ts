import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { onTestFinished } from "vitest";
import { type Database, openDatabase } from "@/lib/db/database";
import type { Sql } from "@/lib/db/sql";
import { Ledger } from "@/lib/ledger/ledger";
import { deriveKey } from "@/lib/system/keys";
import { createLog } from "@/lib/system/log";
import { manualClock } from "./clock";

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "tripwire-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A real database and ledger in a scratch folder, on a clock that the test moves. */
export async function testStore(path = join(scratchFolder(), "test.db")) {
  const clock = manualClock();
  const db = await openDatabase({ kind: "file", path }, clock);
  onTestFinished(() => db.close());
  return { db, clock, path, ledger: new Ledger(deriveKey("test secret", "ledger")), log: createLog("silent") };
}

/** Edits a database as someone who holds its file could: with the ledger's triggers dropped first. */
export function tamperWith(db: Database, edit: string | ((sql: Sql) => PromiseLike<unknown>)) {
  return db.write(async (tx) => {
    for (const verb of ["update", "delete", "replace"])
      await tx.sql.run(sql.raw(`DROP TRIGGER IF EXISTS ledger_refuses_${verb}`));
    await (typeof edit === "string" ? tx.sql.run(sql.raw(edit)) : edit(tx.sql));
  });
}
