import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openDatabase } from "@/lib/db/database";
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
