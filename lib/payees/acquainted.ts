import { and, gt, max } from "drizzle-orm";
import { IS_SMALL_CHANGE_TO_STRANGER, payments } from "@/lib/db/schema/payments";
import type { Tx } from "@/lib/db/sql";
import { KnownPayees } from "@/lib/ladder/known-payees";

/**
 * Payees that are not known and have been sent small change, so that a lookalike of one is seen. The database is asked
 * for what is new, every time. Only the work of indexing it is kept.
 */
export class AcquaintedPayees {
  private readonly payees = new KnownPayees();
  private readUpTo = 0;

  async within(tx: Tx): Promise<KnownPayees> {
    const rows = await tx.sql
      .select({ payee: payments.payee, seq: max(payments.seq) })
      .from(payments)
      .where(and(IS_SMALL_CHANGE_TO_STRANGER, gt(payments.countedMicros, 0), gt(payments.seq, this.readUpTo)))
      .groupBy(payments.payee);
    for (const { payee } of rows) this.payees.add({ payee });
    // A payment whose commit fails leaves its number to the next.
    tx.afterCommit(() => (this.readUpTo = rows.reduce((last, { seq }) => Math.max(last, seq ?? 0), this.readUpTo)));
    return this.payees;
  }
}
