import { eq, sql as raw } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import {
  attempts,
  conversions,
  incidents,
  payoutTotals,
  sealedAttempts,
  sealedConversions,
  sealedIncidents,
} from "@/lib/db/schema/payouts";
import type { RowOf, SealedTable } from "@/lib/db/seal";
import type { Tx } from "@/lib/db/sql";
import type { EventDraft } from "@/lib/ledger/ledger";
import type { Store } from "@/lib/ledger/store";
import type { Attempt, FundingConversion, Incident } from "./facts";
import { isAsSealed } from "@/lib/ledger/seals";

/** One line of an incident's history. */
export interface IncidentEvent {
  type: string;
  /** "system" unless given. */
  actor?: string;
  /** For a person. It may quote what someone wrote, so it is never shown to an agent. */
  text: string;
  data?: Record<string, unknown>;
}

export function eventFor(incidentId: string, { type, actor = "system", text, data }: IncidentEvent): EventDraft {
  return { type, actor, topic: incidentId, data: { ...data, text } };
}

/** A row that was edited behind the ledger's back is changed but not sealed again, which would make the edit good. */
async function change<Table extends SQLiteTable>(
  tx: Tx,
  store: Store,
  { table, id }: { table: SealedTable<Table>; id: string },
  update: () => Promise<{ row: RowOf<Table>; event: EventDraft }>,
): Promise<void> {
  const isIntact = await isAsSealed(store, tx.sql, table, id);
  const { row, event } = await update();
  await (isIntact ? store.ledger.seal(tx, table, row, event) : store.ledger.note(tx, event));
}

export function changeIncident(
  tx: Tx,
  store: Store,
  id: string,
  changes: Partial<Incident>,
  incidentEvent: IncidentEvent,
): Promise<void> {
  return change(tx, store, { table: sealedIncidents, id }, async () => {
    const row = await tx.sql.update(incidents).set(changes).where(eq(incidents.id, id)).returning().get();
    return { row, event: eventFor(id, incidentEvent) };
  });
}

export function changeAttempt(
  tx: Tx,
  store: Store,
  id: string,
  changes: Partial<Attempt>,
  incidentEvent: IncidentEvent,
): Promise<void> {
  return change(tx, store, { table: sealedAttempts, id }, async () => {
    const row = await tx.sql.update(attempts).set(changes).where(eq(attempts.id, id)).returning().get();
    return { row, event: eventFor(row.incidentId, incidentEvent) };
  });
}

export function changeConversion(
  tx: Tx,
  store: Store,
  id: string,
  changes: Partial<FundingConversion>,
  incidentEvent: IncidentEvent,
): Promise<void> {
  return change(tx, store, { table: sealedConversions, id }, async () => {
    const row = await tx.sql.update(conversions).set(changes).where(eq(conversions.id, id)).returning().get();
    return { row, event: eventFor(row.incidentId, incidentEvent) };
  });
}

/** Takes an incident out of the code's and the agents' hands. The first reason stands. */
export async function handToOwner(
  tx: Tx,
  store: Store,
  incident: Incident,
  reason: string,
  by = "system",
): Promise<void> {
  if (incident.state === "escalated" || incident.state === "withdrawn") return;
  const changes = { state: "escalated", escalation: { by, reason, at: tx.now } } as const;
  const incidentEvent = { type: "incident.escalated", actor: by, text: `Handed to a person: ${reason}` };
  await changeIncident(tx, store, incident.id, changes, incidentEvent);
  // The sweep tells the owner, even if the caller goes on to refuse or to crash.
  await sweepBy(tx, incident.id, tx.now);
}

/** Brings the sweep to an incident by this time, so that a crash after this commit strands nothing. */
export async function sweepBy(tx: Tx, incidentId: string, dueAt: number): Promise<void> {
  await tx.sql.update(incidents).set({ dueAt }).where(eq(incidents.id, incidentId));
}

export async function addToTotal(tx: Tx, name: (typeof payoutTotals.$inferSelect)["name"], value = 1): Promise<void> {
  await tx.sql
    .insert(payoutTotals)
    .values({ name, value })
    .onConflictDoUpdate({ target: payoutTotals.name, set: { value: raw`${payoutTotals.value} + ${value}` } });
}
