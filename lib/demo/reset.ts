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
import { agentSteps, pendingWakes, SEALED_PAYOUT_AGENT_TABLES } from "@/lib/db/schema/payout-agent";
import { payoutTotals, SEALED_PAYOUT_TABLES } from "@/lib/db/schema/payouts";
import { sealedAgentStandings } from "@/lib/db/schema/safety";
import type { SealedTable } from "@/lib/db/seal";
import type { Tx } from "@/lib/db/sql";
import { resetToStartingPolicy } from "@/lib/policy/versions";
import type { Runtime } from "@/lib/runtime/runtime";
import { eq } from "drizzle-orm";
import { PLAYED, requireDemo } from "./stage";

const SEALED = [sealedPayments, sealedPayeeTrust, sealedApprovedPayees, sealedAgentStandings, sealedLessons];
const DERIVED = [spendCounters, tallies, payeeHistories, openCalls, outbox, alertQuiet, lessonRecords];

export async function clearSealed(tx: Tx, { ledger }: Runtime, sealed: SealedTable, actor: string): Promise<void> {
  await tx.sql.delete(sealed.table);
  await ledger.sealRemoval(tx, sealed, "*", { type: "demo.reset", actor });
}

/** A run under way loses its place, and so stops at its next step. Incidents stay unless the bank is the simulator. */
async function resetPayouts(tx: Tx, { ledger, payouts }: Runtime, actor: string): Promise<void> {
  async function clearUsed(tables: SealedTable[], by: string): Promise<boolean> {
    let hadRows = false;
    for (const sealed of tables) {
      if ((await tx.sql.delete(sealed.table)).rowsAffected === 0) continue;
      hadRows = true;
      await ledger.sealRemoval(tx, sealed, "*", { type: "payouts.cleared", actor: by });
    }
    return hadRows;
  }
  for (const table of [agentSteps, pendingWakes]) await tx.sql.delete(table);
  await clearUsed(SEALED_PAYOUT_AGENT_TABLES, actor);
  const books = payouts?.simulator?.account.books;
  if (!books) return;
  if (await clearUsed(SEALED_PAYOUT_TABLES.toReversed(), "owner")) tx.afterCommit(() => books.clear());
  await tx.sql.delete(payoutTotals);
}

/** Clears receipts, calibration and applied rules. The ledger stays whole and records the clearing. */
export async function resetDemo(runtime: Runtime, actor: string): Promise<void> {
  requireDemo(runtime);
  const { db, ledger } = runtime;
  await db.write(async (tx) => {
    await tx.store.flushAll();
    for (const sealed of SEALED) await clearSealed(tx, runtime, sealed, actor);
    for (const table of DERIVED) await tx.sql.delete(table);
    await tx.sql.delete(meta).where(eq(meta.name, PLAYED));
    await resetPayouts(tx, runtime, actor);
    await resetToStartingPolicy(tx, ledger, { keepsQuorum: runtime.config.ownerToken !== undefined });
  });
}
