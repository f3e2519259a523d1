import { and, desc, eq, gt } from "drizzle-orm";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { SealedTable } from "@/lib/db/seal";
import type { Sql } from "@/lib/db/sql";
import { digestRow, GENESIS, hashEvent, subjectOf } from "@/lib/ledger/chain";
import type { Store } from "@/lib/ledger/store";
import { baselineOf, keyColumnOf } from "@/lib/ledger/verify";

/** Whether one row, or its absence, is what the latest event about it says, and that event is genuine. */
export async function isAsSealed(store: Store, sql: Sql, sealed: SealedTable, key: string | number): Promise<boolean> {
  const baseline = await baselineOf(store, sql);
  const latestAbout = (subject: string) =>
    sql
      .select()
      .from(ledgerEvents)
      .where(and(eq(ledgerEvents.subject, subject), gt(ledgerEvents.seq, baseline.seq)))
      .orderBy(desc(ledgerEvents.seq))
      .limit(1);
  const events = [...(await latestAbout(subjectOf(sealed, key))), ...(await latestAbout(subjectOf(sealed, "*")))];
  const [seal] = events.toSorted((a, b) => b.seq - a.seq);
  const [row] = await sql
    .select()
    .from(sealed.table)
    .where(eq(keyColumnOf(sealed), key));
  if (!seal) return row === undefined;
  const [previous = GENESIS] = await sql
    .select()
    .from(ledgerEvents)
    .where(eq(ledgerEvents.seq, seal.seq - 1));
  const isGenuine = hashEvent(store.ledger.key, previous.hash, seal) === seal.hash;
  return isGenuine && seal.digest === (row ? digestRow(sealed, row) : null);
}
