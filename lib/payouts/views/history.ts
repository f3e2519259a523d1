import { and, desc, eq, lt, type SQL } from "drizzle-orm";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { Sql } from "@/lib/db/sql";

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
): Promise<HistoryEntry[]> {
  const rows = await sql
    .select()
    .from(ledgerEvents)
    .where(
      and(eq(ledgerEvents.topic, incidentId), before === undefined ? undefined : lt(ledgerEvents.seq, before), only),
    )
    .orderBy(desc(ledgerEvents.seq))
    .limit(limit);
  return rows.map(({ seq, at, type, actor, data: json }) => {
    const { text, ...data } = JSON.parse(json) as Record<string, unknown>;
    return { seq, at, type, actor, text: typeof text === "string" ? text : type, data };
  });
}
