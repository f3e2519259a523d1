import { and, eq, gte, inArray, lt, type SQL, sql as raw } from "drizzle-orm";
import type { SQLiteInsertValue, SQLiteTable } from "drizzle-orm/sqlite-core";
import { incidents, payoutTotals, sealedAttempts, sealedConversions, sealedIncidents } from "@/lib/db/schema/payouts";
import type { RowOf, SealedTable } from "@/lib/db/seal";
import type { Tx } from "@/lib/db/sql";
import { referenceKeyOf } from "@/lib/ladder/candidate";
import type { EventDraft } from "@/lib/ledger/ledger";
import type { Store } from "@/lib/ledger/store";
import type { Incident } from "./facts";
import { recorderFor } from "@/lib/ledger/seals";
import { keyColumnOf } from "@/lib/ledger/verify";

export const IS_UNFINISHED = inArray(incidents.state, ["open", "escalated"]);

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

/** Adds a line to an incident's history that changes no row. */
export async function note(tx: Tx, { ledger }: Store, incidentId: string, event: IncidentEvent): Promise<void> {
  await ledger.note(tx, eventFor(incidentId, event));
}

export async function insertSealed<Table extends SQLiteTable>(
  tx: Tx,
  { ledger }: Store,
  sealed: SealedTable<Table>,
  values: SQLiteInsertValue<Table>,
  event: EventDraft,
): Promise<RowOf<Table>> {
  const row = (await tx.sql.insert(sealed.table).values(values).returning().get()) as RowOf<Table>;
  await ledger.seal(tx, sealed, row, event);
  return row;
}

export type Change<Row> = (
  tx: Tx,
  store: Store,
  id: string,
  changes: Partial<Row>,
  event: IncidentEvent,
) => Promise<void>;

/** A row that was edited behind the ledger's back is changed but not sealed again, which would make the edit good. */
export function changesTo<Table extends SQLiteTable>(
  sealed: SealedTable<Table>,
  incidentIdOf: (row: RowOf<Table>) => string,
): Change<RowOf<Table>> {
  return async (tx, store, id, changes, event) => {
    const record = await recorderFor(store, tx, sealed, id);
    const update = tx.sql.update<SQLiteTable>(sealed.table).set(changes);
    const row = (await update
      .where(eq(keyColumnOf(sealed), id))
      .returning()
      .get()) as RowOf<Table>;
    await record(row, eventFor(incidentIdOf(row), event));
  };
}

export const changeIncident = changesTo(sealedIncidents, (row) => row.id);
export const changeAttempt = changesTo(sealedAttempts, (row) => row.incidentId);
export const changeConversion = changesTo(sealedConversions, (row) => row.incidentId);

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

/** The key of a lookalike is the plain key, a space and its numbers, so it sorts before the plain key and "!". */
export function hasReferenceLike(reference: string): SQL | undefined {
  const key = referenceKeyOf(reference);
  return and(gte(incidents.referenceKey, key), lt(incidents.referenceKey, `${key}!`));
}
