import { and, eq } from "drizzle-orm";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { fingerprintOf } from "@/lib/core/json";
import { sealedSupplierMessages, supplierMessages } from "@/lib/db/schema/payout-agent";
import type { Sql } from "@/lib/db/sql";
import { reassess } from "@/lib/payouts/decide/assessment";
import { addEvidence } from "@/lib/payouts/incidents/actions";
import type { IncidentRequest } from "@/lib/payouts/decide/refusals";
import { readCaseFile, withCaseFile } from "@/lib/payouts/incidents/case-file";
import type { Payouts } from "@/lib/payouts/context";
import { type Evidence, evidenceSchema } from "@/lib/payouts/decide/evidence";
import { eventFor, insertSealed } from "@/lib/payouts/incidents/records";
import { isAsSealed } from "@/lib/ledger/seals";
import { newId } from "@/lib/system/ids";
import { addressIn, type Mail } from "./mail";
import { crossCheck, type Envelope, type Reader, type Reading, wholeText } from "./reader";

export const MAX_MESSAGE_CHARACTERS = 50_000;
const MAX_MESSAGES = 100;
const MAX_SUBJECT = 1000;

export type Message = Omit<typeof supplierMessages.$inferSelect, "reading"> & { reading: Reading | null };

/** Oldest first. */
export async function listMessages(sql: Sql, incidentId: string): Promise<Message[]> {
  const { incidentId: column, seq } = supplierMessages;
  return (await sql.select().from(supplierMessages).where(eq(column, incidentId)).orderBy(seq)) as Message[];
}

/** The database would store a NUL or half a character differently from what was sealed. */
const storable = (text: string): string =>
  text
    .replace(/[\0\p{Surrogate}]/gu, "")
    .replace(/\r\n?/g, "\n")
    .trim();

function envelopeOf({ sender, replyTo, subject = "", text }: Mail): Envelope {
  if (text.length > MAX_MESSAGE_CHARACTERS || subject.length > MAX_SUBJECT) {
    const limits = "A message may have 50,000 characters, and its subject 1,000.";
    throw new TripwireError("too_large", `${limits} Paste the part that concerns this invoice.`);
  }
  const envelope = {
    sender: addressIn(storable(sender ?? "")) ?? null,
    replyTo: addressIn(storable(replyTo ?? "")) ?? null,
    subject: storable(subject) || null,
    text: storable(text),
  };
  if (sender && !envelope.sender) {
    throw new TripwireError("invalid_request", "The sender is not an email address. Correct it, or leave it out.");
  }
  if (wholeText(envelope) === "")
    throw new TripwireError("invalid_request", "The message has no text. Paste its words.");
  return envelope;
}

/** Adding the same message again returns the first copy. */
export async function addMessage(
  payouts: Payouts,
  { incidentId, actor }: IncidentRequest,
  mail: Mail,
): Promise<Message> {
  const envelope = envelopeOf(mail);
  const digest = fingerprintOf(envelope);
  const added = await withCaseFile(payouts, incidentId, async (tx) => {
    const held = await listMessages(tx.sql, incidentId);
    const copy = held.find((message) => message.digest === digest);
    if (copy) return copy;
    if (held.length >= MAX_MESSAGES) {
      throw new TripwireError(
        "wrong_state",
        `An inbox holds ${MAX_MESSAGES} messages. Enter further evidence by hand.`,
      );
    }
    const values = { ...envelope, id: newId("msg", tx.now), incidentId, digest, receivedAt: tx.now };
    const event = { type: "message.added", actor, text: "Added a supplier's message.", data: { digest } };
    return (await insertSealed(tx, payouts, sealedSupplierMessages, values, eventFor(incidentId, event))) as Message;
  });
  await reassess(payouts, incidentId);
  return added;
}

export function describeEvidence(evidence: Evidence): string[] {
  const flags = Object.entries(evidenceSchema.shape);
  return flags.flatMap(([name, flag]) => (evidence[name as keyof Evidence] ? (flag.description ?? name) : []));
}

function recordEvidence(payouts: Payouts, request: IncidentRequest, evidence: Evidence): Promise<unknown> {
  return addEvidence(payouts, request, evidence, describeEvidence(evidence).join(" ") || "nothing of note.");
}

/**
 * Runs the reader once and records what it and the code found. With no reader, the code's checks stand alone. If the
 * reader fails they are still recorded, and the message stays unread.
 */
export async function readMessage(
  payouts: Payouts,
  request: IncidentRequest,
  { messageId, reader, signal }: { messageId: string; reader: Reader | undefined; signal?: AbortSignal },
): Promise<Reading> {
  const { incidentId, actor } = request;
  const { payee } = (await readCaseFile(payouts, incidentId)).incident;
  const isThisOne = and(eq(supplierMessages.incidentId, incidentId), eq(supplierMessages.id, messageId));
  const message = (await payouts.db.read.select().from(supplierMessages).where(isThisOne).get()) as Message | undefined;
  if (!message) throw new TripwireError("not_found", "This incident's inbox has no message with that id.");
  if (message.reading) return message.reading;

  const findings = await reader?.read(wholeText(message), signal).catch(async (error: unknown) => {
    // Only the log gets the cause: a provider's error can quote the message.
    payouts.log.warn({ reader: reader.name, reason: messageOf(error) }, "the reader failed");
    await recordEvidence(payouts, request, crossCheck(message, payee, undefined).evidence);
    const kept = "The code's own checks were recorded, and the message stays unread. Try again; the log says why.";
    throw new TripwireError("unavailable", `The reader gave no usable answer. ${kept}`);
  });
  const source = { reader: reader?.name ?? "Code checks only", mode: reader?.mode ?? "live" };
  const reading: Reading = { ...crossCheck(message, payee, findings), ...source };

  // Evidence first: a crash in between leaves the message unread, and never read with its warning lost.
  await recordEvidence(payouts, request, reading.evidence);
  await payouts.db.write(async (tx) => {
    // Sealing a message that was edited in the database would make the edit good.
    if (!(await isAsSealed(payouts, tx.sql, sealedSupplierMessages, messageId))) return;
    const [row] = await tx.sql.update(supplierMessages).set({ reading }).where(isThisOne).returning();
    const text = `Read a supplier's message (${reading.reader}).`;
    const incidentEvent = { type: "message.read", actor, text, data: { digest: message.digest, ...source } };
    if (row) await payouts.ledger.seal(tx, sealedSupplierMessages, row, eventFor(incidentId, incidentEvent));
  });
  await reassess(payouts, incidentId);
  return reading;
}
