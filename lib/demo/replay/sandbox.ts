import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Clock } from "@/lib/core/time";
import { openDatabase } from "@/lib/db/database";
import type { Policy } from "@/lib/ladder/policy";
import { Ledger } from "@/lib/ledger/ledger";
import { createEngine } from "@/lib/payments/create-engine";
import type { PaymentEngine, Ports } from "@/lib/payments/engine";
import type { PaymentWorker } from "@/lib/payments/worker";
import { addVersion } from "@/lib/policy/versions";
import { haltFileIn } from "@/lib/safety/halt";
import { createLog } from "@/lib/system/log";

/** A whole firewall on a database of its own, which is deleted afterwards. */
export async function inSandbox<Result>(
  { policy, ports, clock }: { policy: Policy; ports: Ports; clock: Clock },
  work: (engine: PaymentEngine, worker: PaymentWorker) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "tripwire-replay-"));
  try {
    const db = await openDatabase({ kind: "file", path: join(folder, "replay.db") }, clock);
    const engine = createEngine({
      db,
      clock,
      ports,
      ledger: new Ledger(randomBytes(32)),
      log: createLog("error"),
      haltFile: haltFileIn(folder),
    });
    try {
      await db.write((tx) => addVersion(tx, engine.ledger, { source: "default", by: "replay", policy, sentences: {} }));
      return await work(engine, engine.worker);
    } finally {
      await db.close();
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
