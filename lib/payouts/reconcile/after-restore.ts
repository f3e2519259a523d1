import { eq } from "drizzle-orm";
import { attempts, conversions, incidents } from "@/lib/db/schema/payouts";
import type { Tx } from "@/lib/db/sql";
import type { Store } from "@/lib/ledger/store";
import { handToOwner, IS_UNFINISHED, note, sweepBy } from "@/lib/payouts/incidents/records";
import { CONVERSION } from "@/lib/payouts/orders/conversions";
import { TRANSFER } from "@/lib/payouts/orders/transfers";

const REASON =
  "Tripwire was restored from a backup. A transfer made since is not recorded here: check the bank before you approve another.";

/**
 * A replacement made after the snapshot has a request id that the snapshot never knew, so no look-up would find it.
 * Every unfinished invoice therefore goes to a person. Returns how many.
 */
export async function doubtOpenInvoices(tx: Tx, store: Store, actor: string): Promise<number> {
  const text = "Restored from a backup: this request may have reached the bank since.";
  for (const [{ name, change }, table] of [
    [TRANSFER, attempts],
    [CONVERSION, conversions],
  ] as const) {
    for (const order of await tx.sql.select().from(table).where(eq(table.state, "intent"))) {
      const sends = { openSends: order.openSends + 1, firstSentAt: order.firstSentAt ?? order.createdAt };
      await change(tx, store, order.id, { ...sends, lastSentAt: tx.now }, { type: `${name}.unconfirmed`, actor, text });
    }
  }
  const unfinished = await tx.sql.select().from(incidents).where(IS_UNFINISHED);
  for (const incident of unfinished) {
    if (incident.state === "open") await handToOwner(tx, store, incident, REASON, actor);
    else await note(tx, store, incident.id, { type: "incident.restored", actor, text: REASON });
    await sweepBy(tx, incident.id, tx.now);
  }
  return unfinished.length;
}
