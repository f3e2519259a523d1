import { eq } from "drizzle-orm";
import { z } from "zod";
import { plural } from "@/lib/core/text";
import { optional, strictObject } from "@/lib/core/validation";
import { bySeq, readPage } from "@/lib/db/paging";
import { incidents } from "@/lib/db/schema/payouts";
import { reassess } from "@/lib/payouts/decide/assessment";
import { assessIncident } from "@/lib/payouts/lifecycle";
import { ACTION_LABELS } from "@/lib/payouts/decide/recommendation";
import {
  addMessage,
  describeEvidence,
  MAX_MESSAGE_CHARACTERS,
  readMessage,
} from "@/lib/payouts/suppliers/inbox/messages";
import { defineTool, type Done, type Tool, type ToolboxOptions } from "./tool";
import { listingOf, viewOf } from "./views";
import { IS_UNFINISHED } from "@/lib/payouts/incidents/records";

const PAGE = 25;

export const incidentId = z.string().max(64).describe("From list_incidents. Not the invoice's reference.");
const messageId = z.string().max(64).describe("One of the incident's unreadMessages.");

export const listIncidentsTool = defineTool({
  name: "list_incidents",
  title: "List payout incidents",
  description:
    "Lists supplier payouts that are not closed, newest first, with any unread supplier messages. " +
    "An incident whose state is escalated is with a person.",
  effect: "read",
  input: strictObject({
    includeClosed: optional(z.boolean()),
    cursor: optional(z.int().positive()).describe("The nextCursor of the page before."),
  }),
  async run({ includeClosed, cursor }, { payouts, incidentId: only }) {
    const isOpen = includeClosed ? undefined : IS_UNFINISHED;
    const where = only ? eq(incidents.id, only) : isOpen;
    const keyset = { ...bySeq(incidents), descending: true, where, after: cursor, limit: PAGE };
    const { items: page, nextCursor } = await readPage(payouts.db.read.select().from(incidents), keyset);
    return {
      summary: `Listed ${plural(page.length, "incident")}.`,
      incidents: await Promise.all(page.map((incident) => listingOf(payouts, incident))),
      nextCursor,
    };
  },
});

export const assessTool = defineTool({
  name: "assess_incident",
  title: "Assess an incident",
  description:
    "Reads the transfer from the bank and returns the decision: what is recommended, what is allowed, " +
    "what is blocked and why, and when to look again. It never sends money.",
  effect: "read",
  input: strictObject({ incidentId }),
  async run(input, { payouts }) {
    const view = await viewOf(payouts, await assessIncident(payouts, input.incidentId));
    await payouts.db.write((tx) =>
      tx.sql.update(incidents).set({ workedAt: tx.now }).where(eq(incidents.id, input.incidentId)),
    );
    return { summary: `Recommended: ${ACTION_LABELS[view.recommended].toLowerCase()}. ${view.reasons[0]}`, ...view };
  },
});

const READ_MESSAGE = {
  name: "read_supplier_message",
  title: "Read a supplier's message",
  description:
    "Has a quarantined reader turn a supplier's message into yes-or-no evidence, records it, and returns it with " +
    "the new decision. The text is never returned. Evidence can add caution and never remove it.",
  effect: "record",
} as const;

async function read(incidentId: string, messageId: string, options: ToolboxOptions): Promise<Done> {
  const { payouts, actor, reader, signal } = options;
  const { evidence, mode } = await readMessage(payouts, { incidentId, actor }, { messageId, reader, signal });
  const summary = `Read a message. ${describeEvidence(evidence).join(" ") || "It raised nothing."}`;
  const view = await viewOf(payouts, await reassess(payouts, incidentId));
  const reading = { found: evidence, readerMode: mode };
  return { summary, ...view, ...reading };
}

export const readInboxTool = defineTool({
  ...READ_MESSAGE,
  input: strictObject({ incidentId, messageId }),
  run: (input, options) => read(input.incidentId, input.messageId, options),
});

export const readInboxOrTextTool: Tool = defineTool({
  ...READ_MESSAGE,
  input: strictObject({
    incidentId,
    messageId: optional(messageId),
    text: optional(z.string().max(MAX_MESSAGE_CHARACTERS)).describe("A message from your own mailbox, unedited."),
    from: optional(z.string().max(400)).describe("With text: the sender's address."),
  }).refine(({ messageId: id, text }) => (id === undefined) !== (text === undefined), "give messageId or text"),
  async run({ incidentId: id, messageId: known, text = "", from: sender }, options) {
    const request = { incidentId: id, actor: options.actor };
    return read(id, known ?? (await addMessage(options.payouts, request, { sender, text })).id, options);
  },
});

export const verifyTool = defineTool({
  name: "verify_ledger",
  title: "Verify the ledger",
  description: "Recomputes the ledger's hash chain and compares it with the tables.",
  effect: "read",
  input: strictObject({}),
  async run(_input, options) {
    const { ok: intact, events, brokenAt } = await options.verifyLedger();
    const summary = intact ? `The ledger verifies: ${events} events.` : `The ledger is broken at event ${brokenAt}.`;
    return { summary, intact, events, brokenAt };
  },
});
