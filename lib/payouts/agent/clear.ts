import { agentSteps, pendingWakes, SEALED_PAYOUT_AGENT_TABLES } from "@/lib/db/schema/payout-agent";
import type { Tx } from "@/lib/db/sql";
import type { Store } from "@/lib/ledger/store";

/** Part of the demo's reset. A run under way loses its place, and so stops at its next step. */
export async function clearAgentRecords(tx: Tx, { ledger }: Store, actor: string): Promise<void> {
  for (const table of [agentSteps, pendingWakes]) await tx.sql.delete(table);
  for (const sealed of SEALED_PAYOUT_AGENT_TABLES) {
    const { rowsAffected } = await tx.sql.delete(sealed.table);
    if (rowsAffected > 0) await ledger.sealRemoval(tx, sealed, "*", { type: "payouts.cleared", actor });
  }
}
