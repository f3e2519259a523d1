import { and, eq, type SQL } from "drizzle-orm";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { Sql } from "@/lib/db/sql";
import { bySeq, type Page, readPage } from "@/lib/db/paging";

export interface HistoryEntry {
  seq: number;
  at: number;
  type: string;
  actor: string;
  /** May quote what someone wrote: for a person, never for an agent. */
  text: string;
  data: Record<string, unknown>;
}

/** Ledger events whose topic is the incident, newest first. */
export async function readHistory(
  sql: Sql,
  incidentId: string,
  { limit, before, only }: { limit: number; before?: number; only?: SQL },
): Promise<Page<HistoryEntry, number>> {
  const where = and(eq(ledgerEvents.topic, incidentId), only);
  const keyset = { ...bySeq(ledgerEvents), descending: true, where, after: before, limit };
  const page = await readPage(sql.select().from(ledgerEvents), keyset);
  const items = page.items.map(({ seq, at, type, actor, data: json }) => {
    const { text, ...data } = JSON.parse(json) as Record<string, unknown>;
    return { seq, at, type, actor, text: typeof text === "string" ? text : type, data };
  });
  return { ...page, items };
}
