import { desc, eq, getTableColumns, sql as statement } from "drizzle-orm";
import { cachedPerCommit } from "@/lib/db/commit-store";
import { prepared } from "@/lib/db/prepared";
import { approvedPayees, sealedApprovedPayees } from "@/lib/db/schema/payments";
import type { Awaitable, Sql, Tx } from "@/lib/db/sql";
import { KnownPayees } from "@/lib/ladder/known-payees";
import type { Store } from "@/lib/ledger/store";
import { payeeOf } from "@/lib/screening/payee";
import { payeeWithin, signalTrust } from "./records";

const cached = cachedPerCommit<KnownPayees>("approved payees");
const changed = cachedPerCommit<true>("approved payees changed");

/** The newest row whole, because one whose commit failed leaves its number to the next. */
const selectEdition = prepared((sql) =>
  sql
    .select({ ...getTableColumns(approvedPayees), rows: statement`(select count(*) from ${approvedPayees})` })
    .from(approvedPayees)
    .orderBy(desc(approvedPayees.seq))
    .limit(1),
);

/** The database says whether the list has changed, every time. Only the work of indexing it is kept. */
export class ApprovedPayees {
  private indexed: { edition: string; payees: KnownPayees } | undefined;

  async read(sql: Sql): Promise<KnownPayees> {
    const edition = JSON.stringify((await selectEdition(sql).get()) ?? null);
    if (this.indexed?.edition === edition) return this.indexed.payees;
    const rows = await sql.select({ payee: approvedPayees.payee, name: approvedPayees.name }).from(approvedPayees);
    this.indexed = { edition, payees: new KnownPayees(rows) };
    return this.indexed.payees;
  }

  /** A list changed by a transaction that may yet roll back is read afresh and not kept. */
  within(tx: Tx): Awaitable<KnownPayees> {
    return cached.read(tx, "", () => (changed.peek(tx, "") ? new ApprovedPayees() : this).read(tx.sql));
  }
}

function noteChange(tx: Tx): void {
  cached.forget(tx, "");
  changed.set(tx, "", true);
}

/** Makes a payee known, as listing it in the policy would. */
export async function approvePayee(
  { ledger }: Store,
  tx: Tx,
  { payee, name }: { payee: string; name: string },
  actor: string,
): Promise<void> {
  const values = { payee, name, approvedAt: tx.now };
  const [row] = await tx.sql.insert(approvedPayees).values(values).onConflictDoNothing().returning();
  if (!row) return;
  noteChange(tx);
  await ledger.seal(tx, sealedApprovedPayees, row, { type: "payee.approved", actor, data: { payee, name } });
}

/** Undoes `approvePayee` and ends any grant: the next payment to it is one to a payee that is not known. */
export async function forgetPayee(store: Store, tx: Tx, payee: string, actor: string): Promise<void> {
  const { group } = payeeOf(payee);
  if ((await payeeWithin(tx, group)).trust.dailyGrantMicros !== undefined)
    await signalTrust(store, tx, group, { type: "granted", dailyMicros: 0 }, { actor });
  const { rowsAffected } = await tx.sql.delete(approvedPayees).where(eq(approvedPayees.payee, payee));
  if (rowsAffected === 0) return;
  noteChange(tx);
  await store.ledger.sealRemoval(tx, sealedApprovedPayees, payee, { type: "payee.forgotten", actor, data: { payee } });
}
