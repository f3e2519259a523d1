import { sha256 } from "@/lib/core/json";
import { isoTimeOrNull } from "@/lib/core/time";
import { formatMoney } from "@/lib/core/money/currency";
import type { Assessment } from "@/lib/payouts/decide/assessment";
import type { Decision, Recommendation, Summary } from "@/lib/payouts/decide/recommendation";
import type { Payouts } from "@/lib/payouts/context";
import { type Draft, listDrafts } from "@/lib/payouts/suppliers/drafts/drafts";
import type { Evidence } from "@/lib/payouts/decide/evidence";
import { amountOf, evidenceOf, type Incident } from "@/lib/payouts/incidents/facts";
import { listMessages } from "@/lib/payouts/suppliers/inbox/messages";
import { isSuppliersOwn } from "@/lib/payouts/suppliers/inbox/reader";

/* All that an agent is shown of an incident. Every field is chosen by name, and none is a person's or a model's prose. */

const PLAIN_REFERENCE = /^(?=.*\d)[\w./#-]{1,24}$/;
/** Room for a prefix such as INV-ACME, and none for an order. */
const MAX_REFERENCE_LETTERS = 8;

export interface IncidentListing {
  incidentId: string;
  reference: string;
  amount: string;
  state: Incident["state"];
  recommended: Recommendation | null;
  /** When an agent last assessed it. */
  lastWorkedAt: string | null;
  unreadMessages: { messageId: string; senderId: string | null; fromSuppliersDomain: boolean | null }[];
}

export interface AssessmentView
  extends IncidentListing, Pick<Decision, "severity" | "reasons" | "allowed" | "blocked"> {
  recommended: Recommendation;
  recheckAt: string | null;
  evidence: Evidence;
  /** About the present transfer. */
  drafts: Pick<Draft, "kind" | "state">[];
}

/** Whoever submitted the invoice wrote its reference, so one that could be a sentence is not passed on. */
export function safeReference({ reference }: Pick<Incident, "reference">): string {
  const isPlain = PLAIN_REFERENCE.test(reference) && reference.replace(/[^a-z]/gi, "").length <= MAX_REFERENCE_LETTERS;
  return isPlain ? reference : `withheld-${sha256(reference).slice(0, 8)}`;
}

export async function listingOf({ db }: Payouts, incident: Incident): Promise<IncidentListing> {
  const unread = (await listMessages(db.read, incident.id)).filter(({ reading }) => reading === null);
  return {
    incidentId: incident.id,
    reference: safeReference(incident),
    amount: formatMoney(amountOf(incident)),
    state: incident.state,
    recommended: (incident.summary as Summary | null)?.recommended ?? null,
    lastWorkedAt: isoTimeOrNull(incident.workedAt),
    unreadMessages: unread.map((message) => ({
      messageId: message.id,
      senderId: message.sender && `sender_${sha256(`${incident.id} ${message.sender}`).slice(0, 12)}`,
      fromSuppliersDomain: isSuppliersOwn(message, incident.payee),
    })),
  };
}

export async function viewOf(payouts: Payouts, { facts, decision }: Assessment): Promise<AssessmentView> {
  const { recommended, severity, reasons, allowed, blocked, recheckAt } = decision;
  const drafts = await listDrafts(payouts.db.read, facts.incident.id);
  return {
    ...(await listingOf(payouts, facts.incident)),
    recommended,
    severity,
    reasons,
    allowed,
    blocked,
    recheckAt: isoTimeOrNull(recheckAt ?? null),
    evidence: evidenceOf(facts.incident),
    drafts: drafts
      .filter(({ attemptId }) => attemptId === facts.attempts.at(-1)?.id)
      .map(({ kind, state }) => ({ kind, state })),
  };
}
