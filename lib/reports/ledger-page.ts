import { and, desc, eq, lt } from "drizzle-orm";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { Sql } from "@/lib/db/sql";

const PAGE_SIZE = 50;

export type LedgerEntry = typeof ledgerEvents.$inferSelect;

/** Newest first. `subject` keeps only the events of one row, such as `payments:pi_…`. */
export async function readLedgerPage(
  sql: Sql,
  { before, subject }: { before?: number; subject?: string },
): Promise<{ events: LedgerEntry[]; nextCursor: number | undefined }> {
  const rows = await sql
    .select()
    .from(ledgerEvents)
    .where(
      and(before ? lt(ledgerEvents.seq, before) : undefined, subject ? eq(ledgerEvents.subject, subject) : undefined),
    )
    .orderBy(desc(ledgerEvents.seq))
    .limit(PAGE_SIZE + 1);
  const events = rows.slice(0, PAGE_SIZE);
  return { events, nextCursor: rows.length > PAGE_SIZE ? events.at(-1)?.seq : undefined };
}
