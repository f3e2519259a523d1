import { alertQuiet, outbox } from "@/lib/db/schema/alerts";
import { meta } from "@/lib/db/schema/ledger";
import { lessonRecords, sealedLessons } from "@/lib/db/schema/lessons";
import {
  openCalls,
  payeeHistories,
  sealedApprovedPayees,
  sealedPayeeTrust,
  sealedPayments,
  spendCounters,
  tallies,
} from "@/lib/db/schema/payments";
import { sealedAgentStandings } from "@/lib/db/schema/safety";
import { clearAgentRecords } from "@/lib/payouts/agent/clear";
import { resetToStartingPolicy } from "@/lib/policy/versions";
import type { Runtime } from "@/lib/runtime/runtime";
import { eq } from "drizzle-orm";
import { resetPayouts } from "./payouts/controls";
import { PLAYED, requireDemo } from "./stage";

const SEALED = [sealedPayments, sealedPayeeTrust, sealedApprovedPayees, sealedAgentStandings, sealedLessons];
const DERIVED = [spendCounters, tallies, payeeHistories, openCalls, outbox, alertQuiet, lessonRecords];

/** Clears receipts, calibration and applied rules. The ledger stays whole and records the clearing. */
export async function resetDemo(runtime: Runtime, actor: string): Promise<void> {
  requireDemo(runtime);
  const { db, ledger } = runtime;
  await db.write(async (tx) => {
    await tx.store.flushAll();
    for (const sealed of SEALED) {
      await tx.sql.delete(sealed.table);
      await ledger.sealRemoval(tx, sealed, "*", { type: "demo.reset", actor });
    }
    for (const table of DERIVED) await tx.sql.delete(table);
    await tx.sql.delete(meta).where(eq(meta.name, PLAYED));
    await clearAgentRecords(tx, runtime, actor);
    await resetPayouts(tx, runtime.payouts);
    await resetToStartingPolicy(tx, ledger, { keepsQuorum: runtime.config.ownerToken !== undefined });
  });
}
