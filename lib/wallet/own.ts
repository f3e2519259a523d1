import { eq } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { walletTransfers } from "@/lib/db/schema/wallet";
import type { Sql } from "@/lib/db/sql";
import type { Store } from "@/lib/ledger/store";
import { addToFinal, type Entry } from "./books";

/** A transfer, or a difference, that waits for the owner's word. */
export async function requireUnexplained(db: Sql, id: string): Promise<Entry> {
  const seq = /^\d{1,15}$/.test(id) ? Number(id) : 0;
  const entry = await db.select().from(walletTransfers).where(eq(walletTransfers.seq, seq)).get();
  if (!entry) throw new TripwireError("not_found", `There is no transfer ${id.slice(0, 60)}. Check the id.`);
  if (entry.kind === "unexplained" || entry.kind === "difference") return entry;
  throw new TripwireError("wrong_state", `Transfer ${id} is already accounted for, as "${entry.kind}".`);
}

/** The owner made it themselves. A halt that it caused stays until they resume. */
export function markAsOwn({ db, ledger }: Store, id: string, actor: string): Promise<Entry> {
  return db.write(async (tx) => {
    const entry = await requireUnexplained(tx.sql, id);
    const { seq, accountId, txHash, micros } = entry;
    // No reading will ever bring a difference, so it joins the final sum here, and the next one ties.
    const own = { kind: "own", state: entry.kind === "difference" ? "final" : entry.state } as const;
    if (entry.kind === "difference") await addToFinal(tx.sql, accountId, micros);
    await tx.sql.update(walletTransfers).set(own).where(eq(walletTransfers.seq, seq));
    await ledger.note(tx, { type: "wallet.transfer_owned", actor, data: { transfer: seq, txHash, micros } });
    return { ...entry, ...own };
  });
}
