import { messageOf } from "@/lib/core/errors";
import { DAY, SECOND } from "@/lib/core/time";
import type { Tx } from "@/lib/db/sql";
import type { Payouts } from "@/lib/payouts/context";
import { type Evidence, fraudSigns, disputesReceipt } from "@/lib/payouts/decide/evidence";
import { type CaseFile, evidenceOf, lateArrivals, openAttempt } from "@/lib/payouts/incidents/facts";
import { ledgerFaults } from "@/lib/payouts/reconcile/ledger-check";
import { changeIncident, handToOwner, type IncidentEvent } from "@/lib/payouts/incidents/records";
import { revokeCertificate } from "@/lib/payouts/reconcile/certificate";
import type { BankOrder } from "./order";

/** The bank forgets a request id after seven days, and would then pay it again. */
const REQUEST_ID_LIFE_MS = 6 * DAY;

/** Long enough for a transfer that was just made to show in a look-up. */
export const RESEND_GAP_MS = 5 * SECOND;

export function isDueForSend(order: BankOrder, now: number): boolean {
  return order.state === "intent" && now >= (order.lastSentAt ?? 0) + RESEND_GAP_MS;
}

export function maySend({ incident, halted, payeeDenied, supplier }: CaseFile): boolean {
  return incident.state === "open" && !halted && !payeeDenied && supplier !== undefined;
}

const NEW_EVIDENCE = "new evidence arrived before the request reached the bank.";

function doubtsIn(evidence: Evidence): string[] {
  return [...fraudSigns(evidence), ...(evidence.statementShowsCredit ? ["credit"] : [])];
}

/** Whoever approved a transfer that has yet to reach the bank did so without this evidence, so a new doubt holds it. */
export async function saveEvidence(
  tx: Tx,
  payouts: Payouts,
  before: CaseFile,
  evidence: Evidence,
  event: IncidentEvent,
): Promise<void> {
  await changeIncident(tx, payouts, before.incident.id, { evidence }, event);
  const isUnsent = before.attempts.length === 0 || openAttempt(before)?.state === "intent";
  const known = doubtsIn(evidenceOf(before.incident));
  const isNews = doubtsIn(evidence).some((doubt) => !known.includes(doubt));
  if (isUnsent && isNews) await handToOwner(tx, payouts, before.incident, NEW_EVIDENCE);
  if (before.incident.state === "closed" && disputesReceipt(evidence)) {
    await revokeCertificate(tx, payouts, before.incident, "the supplier disputes that the money arrived.");
    const reopened = { type: "incident.reopened", text: "Reopened by the supplier's dispute." };
    await changeIncident(tx, payouts, before.incident.id, { state: "open" }, reopened);
  }
}

/** Why an order that was approved may no longer go without a person. */
function reasonToHold(order: BankOrder, file: CaseFile, now: number): string | undefined {
  if (now - (order.firstSentAt ?? now) >= REQUEST_ID_LIFE_MS)
    return "its request id is too old to be sent again safely.";
  if (lateArrivals(file).length > 0)
    return "a transfer that had been given up has turned up, so this one would pay twice.";
  return order.authority === "policy" && doubtsIn(evidenceOf(file.incident)).length > 0 ? NEW_EVIDENCE : undefined;
}

/** Asked under the write lock before every request. It hands the incident to a person where only one can go on. */
export async function mayLeave(tx: Tx, payouts: Payouts, file: CaseFile, order: BankOrder): Promise<boolean> {
  if (order.state !== "intent" || !maySend(file)) return false;
  if ((await ledgerFaults(tx, payouts, file)).length > 0) return false;
  if (order.authority === "policy" && file.unreadMessages.length > 0) return false;
  const doubt = reasonToHold(order, file, tx.now);
  if (doubt) await handToOwner(tx, payouts, file.incident, doubt);
  return !doubt;
}

/** For a fault after the commit. Reporting it as a failure would invite the caller to pay again. */
export function leaveToSweep({ log }: Payouts, incidentId: string): (error: unknown) => void {
  return (error) => log.warn({ incident: incidentId, error: messageOf(error) }, "left for the sweep");
}

export function describeRefusal({ code, detail }: { code: string; detail?: string }): string {
  if (code === "balance_insufficient") return `the wallet is short, so the bank refused it (${code})`;
  return `the bank refused it (${code})${detail ? `: ${detail}` : ""}`;
}
