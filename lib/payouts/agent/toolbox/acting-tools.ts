import { z } from "zod";
import { MINUTE } from "@/lib/core/time";
import { optional, strictObject } from "@/lib/core/validation";
import { DRAFT_KINDS } from "@/lib/db/schema/payout-agent";
import { deferIncident, escalateIncident } from "@/lib/payouts/incidents/actions";
import type { Facts } from "@/lib/payouts/incidents/facts";
import { closeIncident, fundReplacement, replacePayment } from "@/lib/payouts/lifecycle";
import { DRAFT_LABELS, draftReply } from "@/lib/payouts/suppliers/drafts/drafts";
import { recordingRefusal, refuseIfAny } from "@/lib/payouts/decide/refusals";
import { incidentId } from "./reading-tools";
import { defineTool, type Done, type Tool, type ToolboxOptions } from "./tool";
import { viewOf } from "./views";
import { unreadMail } from "@/lib/payouts/decide/blockers";
import { readCaseFile } from "@/lib/payouts/incidents/case-file";
import { describeLegs, legsOf } from "@/lib/payouts/orders/conversion-sync";

const MONEY_ACTIONS = { replace: replacePayment, fund: fundReplacement, close: closeIncident };
const WEEK_IN_MINUTES = 7 * 24 * 60;

const reason = z
  .string()
  .trim()
  .min(3)
  .max(500)
  .regex(/^[^\0\p{Surrogate}]*$/u, "must be plain text")
  .describe("For the person who reads the history.");

interface MoneyTool extends Pick<Tool, "name" | "title" | "description"> {
  action: keyof typeof MONEY_ACTIONS;
  summarise(facts: Facts): string;
}

/** Takes an incident's id and nothing else: the amount, the account and the rate are the code's. */
function moneyTool({ action, summarise, ...described }: MoneyTool): Tool {
  async function run(input: { incidentId: string }, { payouts, actor }: ToolboxOptions): Promise<Done> {
    const request = { ...input, actor };
    // Even a close waits for the mail, or an agent could get round a warning by not opening it.
    await recordingRefusal(payouts, { ...request, action }, async () =>
      refuseIfAny(unreadMail(await readCaseFile(payouts, input.incidentId))),
    );
    const assessment = await MONEY_ACTIONS[action](payouts, request);
    return { summary: summarise(assessment.facts), ...(await viewOf(payouts, assessment)) };
  }
  return defineTool({ ...described, effect: "money", input: strictObject({ incidentId }), run });
}

export const replaceTool = moneyTool({
  name: "replace_payment",
  title: "Replace a failed payment",
  description:
    "Asks for the same amount to be sent again to the same account. Granted only when the last transfer is " +
    "provably cancelled by a passing fault, the wallet covers it, and it is within the automatic limits.",
  action: "replace",
  summarise({ attempts }) {
    const { state, bankStatus } = attempts.at(-1) ?? {};
    if (state === "intent") return "Asked for a replacement, which the bank has yet to confirm.";
    return state === "abandoned"
      ? "Asked for a replacement, which the bank did not take."
      : `Replaced the payment. The new transfer reads ${bankStatus}.`;
  },
});

export const fundTool = moneyTool({
  name: "fund_replacement",
  title: "Fund a replacement",
  description:
    "When the recommendation is fund: books the one currency conversion that the code planned, for exactly the " +
    "shortfall. Above the automatic limit it is refused, and a person decides.",
  action: "fund",
  summarise({ conversions }) {
    const last = conversions.at(-1);
    if (last?.state !== "settled") return "Asked for a conversion, which has not settled.";
    return `Bought ${describeLegs(legsOf(last))}.`;
  },
});

export const closeTool = moneyTool({
  name: "reconcile_and_close",
  title: "Reconcile and certify",
  description:
    "Ties the payment to the wallet's lines and signs a certificate. Refused, with every blocker, unless the " +
    "assessment allows close.",
  action: "close",
  summarise: () => "Reconciled the wallet's lines and certified the payment.",
});

export const draftTool = defineTool({
  name: "draft_supplier_reply",
  title: "Draft a reply to the supplier",
  description:
    "Keeps a short reply for a person to review and send; nothing is sent. Its kind must be in the assessment's " +
    "allowed list. Tripwire adds the invoice, amount and payment reference. Account details, other figures, links, " +
    "email addresses and any promise of another payment are refused.",
  effect: "draft",
  input: strictObject({ incidentId, kind: z.enum(DRAFT_KINDS), text: z.string().trim().min(10).max(1500) }),
  async run({ incidentId: id, kind, text }, { payouts, actor }) {
    const draft = await draftReply(payouts, { incidentId: id, actor }, kind, text);
    return { summary: `Drafted for a person to send: ${DRAFT_LABELS[kind].toLowerCase()}.`, draftId: draft.id };
  },
});

export const deferTool = defineTool({
  name: "defer_incident",
  title: "Wait on an incident",
  description: "Records a decision to wait, with the reason and when to look again.",
  effect: "record",
  input: strictObject({
    incidentId,
    reason,
    recheckInMinutes: optional(z.int().min(1).max(WEEK_IN_MINUTES)).describe("60 unless given."),
  }),
  async run({ incidentId: id, reason: why, recheckInMinutes = 60 }, { payouts, actor }) {
    const assessment = await deferIncident(payouts, { incidentId: id, actor }, why, recheckInMinutes * MINUTE);
    return { summary: `Deferred for ${recheckInMinutes} min.`, ...(await viewOf(payouts, assessment)) };
  },
});

export const escalateTool = defineTool({
  name: "escalate_to_human",
  title: "Hand an incident to a person",
  description: "Hands the incident to the owner. Always allowed on an open one. No agent can take it back.",
  effect: "record",
  input: strictObject({ incidentId, reason }),
  async run({ incidentId: id, reason: why }, { payouts, actor }) {
    const assessment = await escalateIncident(payouts, { incidentId: id, actor }, why);
    return { summary: "Handed to a person.", ...(await viewOf(payouts, assessment)) };
  },
});
