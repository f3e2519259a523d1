import { eq } from "drizzle-orm";
import { bySeq, readPage } from "@/lib/db/paging";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { Sql } from "@/lib/db/sql";
import type { StoredEvent } from "@/lib/ledger/chain";

const PAGE_SIZE = 50;

/** Newest first. `subject` keeps only the events of one row, such as `payments:pi_…`. */
export async function readLedgerPage(
  sql: Sql,
  { before, subject }: { before?: number; subject?: string },
): Promise<{ events: StoredEvent[]; nextCursor: number | undefined }> {
  const where = subject ? eq(ledgerEvents.subject, subject) : undefined;
  const keyset = { ...bySeq(ledgerEvents), descending: true, where, after: before || null, limit: PAGE_SIZE };
  const { items, nextCursor } = await readPage(sql.select().from(ledgerEvents), keyset);
  return { events: items, nextCursor: nextCursor ?? undefined };
}
