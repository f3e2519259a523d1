import { and, desc, eq } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json";
import { isoTime } from "@/lib/core/time";
import { sealedSupplierDrafts, supplierDrafts } from "@/lib/db/schema/payout-agent";
import type { Sql, Tx } from "@/lib/db/sql";
import { formatMoney } from "@/lib/core/money/currency";
import { type IncidentRequest, recordingRefusal, refusal, refuseIfAny } from "@/lib/payouts/decide/refusals";
import { present, unreadMail } from "@/lib/payouts/decide/blockers";
import { withFacts } from "@/lib/payouts/incidents/case-file";
import { decide } from "@/lib/payouts/decide/recommendation";
import type { Payouts } from "@/lib/payouts/context";
import {
  amountOf,
  type Attempt,
  type CaseFile,
  type Facts,
  type Incident,
  lastFailedAttempt,
  openAttempt,
} from "@/lib/payouts/incidents/facts";
import { describeFailure, failureIn } from "@/lib/payouts/decide/playbook";
import { changesTo, eventFor, insertSealed } from "@/lib/payouts/incidents/records";
import { refreshIncident } from "@/lib/payouts/lifecycle";
import { newId } from "@/lib/system/ids";
import { draftFaults, type DraftKind } from "./guard";

const MAX_DRAFTS = 50;

const changeDraft = changesTo(sealedSupplierDrafts, (row) => row.incidentId);

export type Draft = typeof supplierDrafts.$inferSelect;

export const DRAFT_LABELS: Record<DraftKind, string> = {
  send_status: "Status reply",
  send_proof: "Proof of payment",
  request_correction: "Request for corrected details",
};

export const STANDARD_REPLIES: Record<DraftKind, string> = {
  send_status: "Thank you for your message. The transfer has left us and is on its way. Its details are below.",
  send_proof:
    "Thank you for your message. Our bank reports this transfer as paid. Please ask your bank to trace it with the details below.",
  request_correction:
    "Your bank returned our transfer for this invoice. Please call your usual contact here so that we can check what we hold on file.",
};

const HOLDING_REPLY = "Thank you for your message. We are looking into this invoice. Where it stands is below.";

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
    send_status:
      attempt.state === "live"
        ? `Status: on its way since ${dayOf(attempt.createdAt)}`
        : `Status: ${attempt.state === "intent" ? "not yet confirmed by our bank" : "no transfer is on its way"}`,
    send_proof: `Reported paid by Airwallex: ${dayOf(attempt.bankUpdatedAt ?? attempt.createdAt)}`,
    request_correction: `Status: returned, because ${describeFailure(failureIn(attempt))}`,
  };
  return present(
    `Invoice: ${incident.reference}`,
    `Amount: ${formatMoney(amountOf(incident))} (${incident.currency})`,
    attempt.shortReference !== null && `Payment reference: ${attempt.shortReference}`,
    standing[kind],
  );
}

/** The transfer that a reply speaks of. */
function subjectOf(file: CaseFile): Attempt {
  const attempt = openAttempt(file) ?? lastFailedAttempt(file) ?? file.attempts.at(-1);
  if (attempt) return attempt;
  throw refusal("not_allowed", ["There is no transfer to write about."]);
}

async function keepDraft(
  tx: Tx,
  payouts: Payouts,
  file: CaseFile,
  written: Pick<Draft, "kind" | "words" | "by">,
): Promise<Draft> {
  const { id: incidentId } = file.incident;
  const attempt = subjectOf(file);
  const isFull = (await listDrafts(tx.sql, incidentId)).length >= MAX_DRAFTS;
  refuseIfAny(present(isFull && `An incident may have ${MAX_DRAFTS} drafts.`));
  const place = { id: newId("drf", tx.now), incidentId, attemptId: attempt.id, createdAt: tx.now };
  const facts = factsFor(written.kind, file.incident, attempt);
  const values = { ...place, ...written, facts, state: "waiting" } as const;
  const text = `Drafted for a person to send: ${DRAFT_LABELS[written.kind]}.`;
  const event = eventFor(incidentId, { type: "draft.written", actor: written.by, text });
  return insertSealed(tx, payouts, sealedSupplierDrafts, values, event);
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
      const attempt = subjectOf(facts);
      const earlier = await listDrafts(tx.sql, incidentId);
      const waits = earlier.some((one) => one.kind === kind && one.attemptId === attempt.id && one.state === "waiting");
      refuseIfAny(present(waits && "A draft of this kind is already waiting for a person."));
      return keepDraft(tx, payouts, facts, { kind, words, by: actor });
    });
  });
}

/** What is true to tell the supplier as things stand. */
function replyFor(facts: Facts): Pick<Draft, "kind" | "words"> {
  const { state } = subjectOf(facts);
  const asksForDetails = decide(facts).allowed.includes("request_correction");
  const kind = state === "paid" ? "send_proof" : asksForDetails ? "request_correction" : "send_status";
  return { kind, words: kind === "send_status" && state !== "live" ? HOLDING_REPLY : STANDARD_REPLIES[kind] };
}

/** Whether it still says what is so. An agent's must also still be allowed. */
export function isCurrent(draft: Draft, facts: Facts): boolean {
  const attempt = subjectOf(facts);
  const sameFacts = canonicalJson(draft.facts) === canonicalJson(factsFor(draft.kind, facts.incident, attempt));
  const fits = draft.by.startsWith("agent:")
    ? decide(facts).allowed.includes(draft.kind)
    : replyFor(facts).kind === draft.kind;
  return draft.attemptId === attempt.id && sameFacts && fits;
}

/** A person may ask at any time, whatever stops an agent. The words are standard ones, and promise nothing. */
export async function draftStandardReply(payouts: Payouts, { incidentId, actor }: IncidentRequest): Promise<Draft> {
  await refreshIncident(payouts, incidentId);
  return withFacts(payouts, incidentId, async (tx, facts) => {
    const reply = replyFor(facts);
    const waiting = (await listDrafts(tx.sql, incidentId)).filter(
      ({ kind, state }) => kind === reply.kind && state === "waiting",
    );
    return waiting.find((draft) => isCurrent(draft, facts)) ?? keepDraft(tx, payouts, facts, { ...reply, by: actor });
  });
}

/** Records what a person did with a draft. Tripwire itself sends nothing. */
export function settleDraft(
  payouts: Payouts,
  { incidentId, actor }: IncidentRequest,
  draftId: string,
  state: "sent" | "discarded",
): Promise<Draft> {
  return payouts.db.write(async (tx) => {
    const isThisOne = and(eq(supplierDrafts.incidentId, incidentId), eq(supplierDrafts.id, draftId));
    const draft = await tx.sql.select().from(supplierDrafts).where(isThisOne).get();
    if (!draft) throw new TripwireError("not_found", "This incident has no draft with that id. Reload the page.");
    if (draft.state !== "waiting") throw new TripwireError("wrong_state", `This draft was already ${draft.state}.`);
    const text = `${state === "sent" ? "Sent the supplier a draft" : "Discarded a draft"}: ${DRAFT_LABELS[draft.kind]}.`;
    await changeDraft(tx, payouts, draftId, { state }, { type: `draft.${state}`, actor, text });
    return { ...draft, state };
  });
}
