import { z } from "zod";
import { optional, strictObject } from "@/lib/core/validation";
import type { Person } from "@/lib/identity/principal";
import type { IncidentRequest } from "@/lib/payouts/decide/refusals";
import { route } from "@/lib/http/route";
import { readCaseFile } from "@/lib/payouts/incidents/case-file";
import { draftStandardReply, listDrafts, settleDraft } from "@/lib/payouts/suppliers/drafts/drafts";
import { MAX_MAIL_BYTES, parseMail } from "@/lib/payouts/suppliers/inbox/mail";
import { addMessage, listMessages, readMessage } from "@/lib/payouts/suppliers/inbox/messages";
import { readerOf } from "@/lib/runtime/payout-agent";
import { requirePayouts } from "@/lib/runtime/payouts";

const MAX_PASTE_BYTES = 256 * 1024;

const by = ({ id }: Person, incidentId: string): IncidentRequest => ({ incidentId, actor: id });

export const getInbox = route("GET /api/payouts/incidents/:id/inbox", {
  summary: "An incident's supplier messages and drafted replies",
  access: "viewer",
  async handle({ runtime, params }) {
    const { id } = (await readCaseFile(requirePayouts(runtime), params.id)).incident;
    return { messages: await listMessages(runtime.db.read, id), drafts: await listDrafts(runtime.db.read, id) };
  },
});

export const postMessage = route("POST /api/payouts/incidents/:id/inbox", {
  summary: "Paste a supplier's message into an incident's inbox",
  access: "owner",
  loosens: false,
  body: strictObject({ text: z.string(), from: optional(z.string().max(400)), subject: optional(z.string()) }),
  maxBodyBytes: MAX_PASTE_BYTES,
  status: 201,
  handle: ({ runtime, caller, params, body: { from, ...mail } }) =>
    addMessage(requirePayouts(runtime), by(caller, params.id), { ...mail, sender: from?.trim() }),
});

export const postMailFile = route("POST /api/payouts/incidents/:id/inbox/eml", {
  summary: "Upload an .eml file, sent as the whole body, into an incident's inbox",
  access: "owner",
  loosens: false,
  raw: true,
  maxBodyBytes: MAX_MAIL_BYTES,
  status: 201,
  handle: async ({ runtime, caller, params, rawBody }) =>
    addMessage(requirePayouts(runtime), by(caller, params.id), await parseMail(rawBody)),
});

export const postReading = route("POST /api/payouts/incidents/:id/inbox/read", {
  summary: "Run the quarantined reader on a message, and record its evidence",
  access: "owner",
  loosens: false,
  body: strictObject({ messageId: z.string().max(64) }),
  handle: ({ runtime, caller, params, body }) =>
    readMessage(requirePayouts(runtime), by(caller, params.id), { ...body, reader: readerOf(runtime) }),
});

export const postDraftOutcome = route("POST /api/payouts/incidents/:id/drafts", {
  summary: "Record that a drafted reply was sent by hand, or discard it",
  access: "owner",
  loosens: false,
  body: strictObject({ draftId: z.string().max(64), state: z.enum(["sent", "discarded"]) }),
  handle: ({ runtime, caller, params, body }) =>
    settleDraft(requirePayouts(runtime), by(caller, params.id), body.draftId, body.state),
});

export const postReply = route("POST /api/payouts/incidents/:id/reply", {
  summary: "Draft a reply that tells the supplier where the invoice stands",
  access: "owner",
  loosens: false,
  handle: ({ runtime, caller, params }) => draftStandardReply(requirePayouts(runtime), by(caller, params.id)),
});
