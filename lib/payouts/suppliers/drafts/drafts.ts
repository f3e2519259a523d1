import { and, desc, eq } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { isoTime } from "@/lib/core/time";
import { sealedSupplierDrafts, supplierDrafts } from "@/lib/db/schema/payout-agent";
import type { Sql } from "@/lib/db/sql";
import { formatMoney } from "@/lib/core/money/currency";
import type { IncidentRequest } from "@/lib/payouts/decide/refusals";
import { present, unreadMail } from "@/lib/payouts/decide/blockers";
import { withFacts } from "@/lib/payouts/incidents/case-file";
import { decide } from "@/lib/payouts/decide/recommendation";
import type { Payouts } from "@/lib/payouts/context";
import { amountOf, type Attempt, type Incident, lastFailedAttempt, openAttempt } from "@/lib/payouts/incidents/facts";
import { describeFailure, failureOf } from "@/lib/payouts/decide/playbook";
import { eventFor, insertSealed } from "@/lib/payouts/incidents/records";
import { refreshIncident } from "@/lib/payouts/lifecycle";
import { recordingRefusal, refusal, refuseIfAny } from "@/lib/payouts/decide/refusals";
import { newId } from "@/lib/system/ids";
import { draftFaults, type DraftKind } from "./guard";

const MAX_DRAFTS = 50;

export type Draft = typeof supplierDrafts.$inferSelect;

export const DRAFT_LABELS: Record<DraftKind, string> = {
  send_status: "Status reply",
  send_proof: "Proof of payment",
  request_correction: "Request for corrected details",
};

/** Newest first. */
export function listDrafts(sql: Sql, incidentId: string): Promise<Draft[]> {
  const { incidentId: column, seq } = supplierDrafts;
  return sql.select().from(supplierDrafts).where(eq(column, incidentId)).orderBy(desc(seq));
}

export function textToSend({ words, facts }: Draft): string {
  return `${words}\n\n${facts.join("\n")}`;
}

function factsFor(kind: DraftKind, incident: Incident, attempt: Attempt): string[] {
  const dayOf = (at: number): string => `${isoTime(at).slice(0, 16).replace("T", " ")} UTC`;
  const standing = {
    send_status: `Status: on its way since ${dayOf(attempt.createdAt)}`,
    send_proof: `Reported paid by Airwallex: ${dayOf(attempt.bankUpdatedAt ?? attempt.createdAt)}`,
    request_correction: `Status: returned, because ${describeFailure(failureOf(attempt.failureCode))}`,
  };
  return present(
    `Invoice: ${incident.reference}`,
    `Amount: ${formatMoney(amountOf(incident))} (${incident.currency})`,
    attempt.shortReference !== null && `Payment reference: ${attempt.shortReference}`,
    standing[kind],
  );
}

/** Keeps a reply for a person to send. The words are the caller's, and the facts beneath them the code's. */
export function draftReply(payouts: Payouts, request: IncidentRequest, kind: DraftKind, words: string): Promise<Draft> {
  const { incidentId, actor } = request;
  return recordingRefusal(payouts, { ...request, action: kind }, async () => {
    const { incident } = await refreshIncident(payouts, incidentId);
    const faults = draftFaults(words, kind, incident.reference);
    return withFacts(payouts, incidentId, async (tx, facts) => {
      const blocked = decide(facts).blocked.find(({ action }) => action === kind);
      refuseIfAny([...(blocked?.reasons ?? []), ...faults, ...unreadMail(facts)]);
      const attempt = openAttempt(facts) ?? lastFailedAttempt(facts);
      if (!attempt) throw refusal("not_allowed", ["There is no transfer to write about."]);
      const earlier = await listDrafts(tx.sql, incidentId);
      const waits = earlier.some((one) => one.kind === kind && one.attemptId === attempt.id && one.state === "waiting");
      refuseIfAny(
        present(
          waits && "A draft of this kind is already waiting for a person.",
          earlier.length >= MAX_DRAFTS && `An incident may have ${MAX_DRAFTS} drafts.`,
        ),
      );

      const written = { kind, words, facts: factsFor(kind, facts.incident, attempt), by: actor };
      const place = { id: newId("drf", tx.now), incidentId, attemptId: attempt.id, createdAt: tx.now };
      const text = `Drafted for a person to send: ${DRAFT_LABELS[kind]}.`;
      const event = eventFor(incidentId, { type: "draft.written", actor, text });
      return insertSealed(tx, payouts, sealedSupplierDrafts, { ...place, ...written, state: "waiting" }, event);
    });
  });
}

/** Records what a person did with a draft. Tripwire itself sends nothing. */
export function settleDraft(
  { db, ledger }: Payouts,
  { incidentId, actor }: IncidentRequest,
  draftId: string,
  state: "sent" | "discarded",
): Promise<Draft> {
  return db.write(async (tx) => {
    const isThisOne = and(eq(supplierDrafts.incidentId, incidentId), eq(supplierDrafts.id, draftId));
    const draft = await tx.sql.select().from(supplierDrafts).where(isThisOne).get();
    if (!draft) throw new TripwireError("not_found", "This incident has no draft with that id. Reload the page.");
    if (draft.state !== "waiting") throw new TripwireError("wrong_state", `This draft was already ${draft.state}.`);
    const row = await tx.sql.update(supplierDrafts).set({ state }).where(isThisOne).returning().get();
    const text = `${state === "sent" ? "Sent the supplier a draft" : "Discarded a draft"}: ${DRAFT_LABELS[row.kind]}.`;
    await ledger.seal(tx, sealedSupplierDrafts, row, eventFor(incidentId, { type: `draft.${state}`, actor, text }));
    return row;
  });
}
