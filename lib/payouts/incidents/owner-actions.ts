import { canonicalJson } from "@/lib/core/json";
import { MINUTE } from "@/lib/core/time";
import { requireFresh, requireReason } from "@/lib/payouts/orders/approvals";
import { type Assessment, reassess } from "@/lib/payouts/decide/assessment";
import { endedReason, present } from "@/lib/payouts/decide/blockers";
import { withFacts } from "./case-file";
import type { Payouts } from "@/lib/payouts/context";
import type { Evidence } from "@/lib/payouts/decide/evidence";
import { conversionInFlight, evidenceOf, type Facts, lateArrivals, openAttempt } from "./facts";
import { updateReceipt } from "@/lib/payouts/invoices/receipts";
import { changeAttempt, changeIncident, eventFor } from "./records";
import { assessIncident, refreshIncident } from "@/lib/payouts/lifecycle";
import { refuseIfAny } from "@/lib/payouts/decide/refusals";
import { holdUnsent } from "@/lib/payouts/orders/sending";
import { lookUpAttempt } from "@/lib/payouts/orders/transfer-sync";

/* What only the owner may do, besides approving. The caller has checked that it is the owner. */

/** Far longer than any request, with all its retries, can stay in the air. */
const RELEASE_AFTER_MS = 10 * MINUTE;

const OTHER_TERMS = "The bank holds a transfer on other terms under its request id. Cancel it at the bank.";

const actor = "owner";

function releaseBlockers(facts: Facts): string[] {
  const open = openAttempt(facts);
  if (open?.state !== "intent") return ["Only an attempt that the bank has never confirmed can be released."];
  const young = open.openSends > 0 && facts.now < (open.lastSentAt ?? 0) + RELEASE_AFTER_MS;
  return present(
    young && "Its request could still land. Escalate the incident to stop resends, then wait ten minutes.",
  );
}

function cancelBlockers(facts: Facts): string[] {
  return present(!cancellable(facts) && "The bank can cancel only a transfer that it has not yet sent.");
}

function cancellable(facts: Facts): string | undefined {
  const candidates = [...lateArrivals(facts), openAttempt(facts)];
  const unsent = candidates.find(
    (attempt) => attempt?.transferId && !["SENT", "PAID"].includes(attempt.bankStatus ?? ""),
  );
  return unsent?.transferId ?? undefined;
}

function withdrawBlockers(facts: Facts): string[] {
  return present(
    endedReason(facts),
    (openAttempt(facts) ?? lateArrivals(facts)[0]) && "A transfer for it is paid or may still go out.",
    conversionInFlight(facts) && "A conversion for it has not settled.",
  );
}

function resumeBlockers({ incident }: Facts): string[] {
  return present(!["escalated", "written_off"].includes(incident.state) && "The incident is not escalated.");
}

/** For each of the owner's other actions, what stands in its way. */
export function ownerBlockers(facts: Facts): Record<"release" | "cancel" | "withdraw" | "resume", string[]> {
  return {
    release: releaseBlockers(facts),
    cancel: cancelBlockers(facts),
    withdraw: withdrawBlockers(facts),
    resume: resumeBlockers(facts),
  };
}

/** The owner's own entry replaces all earlier evidence, unless that is no longer as `seen`. Nothing else lowers a flag. */
export async function enterEvidence(
  payouts: Payouts,
  incidentId: string,
  evidence: Evidence,
  reason: string,
  seen?: Evidence,
): Promise<Assessment> {
  requireReason(reason);
  await withFacts(payouts, incidentId, async (tx, facts) => {
    if (seen) requireFresh(canonicalJson(seen), canonicalJson(evidenceOf(facts.incident)));
    const incidentEvent = { type: "evidence.entered", actor, text: `Evidence entered: ${reason}`, data: { evidence } };
    await changeIncident(tx, payouts, incidentId, { evidence }, incidentEvent);
    await holdUnsent(tx, payouts, facts, evidence);
  });
  return reassess(payouts, incidentId);
}

/** Gives an escalated or written-off incident back to the code and the agents. Its evidence stays. */
export async function resumeIncident(payouts: Payouts, incidentId: string, reason: string): Promise<Assessment> {
  requireReason(reason);
  await withFacts(payouts, incidentId, async (tx, facts) => {
    refuseIfAny(resumeBlockers(facts));
    const from = facts.incident.state === "escalated" ? "escalation" : "its write-off";
    const incidentEvent = { type: "incident.resumed", actor, text: `Taken back from ${from}: ${reason}` };
    await changeIncident(tx, payouts, incidentId, { state: "open", escalation: null }, incidentEvent);
  });
  return reassess(payouts, incidentId);
}

/** Frees an invoice from an attempt that the bank, asked once more, has no trace of. It is still watched for. */
export async function releaseAttempt(payouts: Payouts, incidentId: string, reason: string): Promise<Assessment> {
  requireReason(reason);
  const askedAt = payouts.clock.now();
  const open = openAttempt(await refreshIncident(payouts, incidentId));
  refuseIfAny(present(open?.state === "intent" && (await lookUpAttempt(payouts, open)) === "mismatch" && OTHER_TERMS));
  await withFacts(payouts, incidentId, async (tx, facts) => {
    refuseIfAny(releaseBlockers({ ...facts, now: askedAt }));
    const changes = { state: "abandoned", endedBecause: "the owner released it" } as const;
    const incidentEvent = { type: "transfer.released", actor, text: `Unconfirmed attempt released: ${reason}` };
    await changeAttempt(tx, payouts, openAttempt(facts)?.id ?? "", changes, incidentEvent);
  });
  return reassess(payouts, incidentId);
}

/** Asks the bank to cancel. The invoice is free only once the bank shows the transfer cancelled. */
export async function cancelTransfer(payouts: Payouts, incidentId: string, reason: string): Promise<Assessment> {
  requireReason(reason);
  await refreshIncident(payouts, incidentId);
  const transferId = await withFacts(payouts, incidentId, async (tx, facts) => {
    refuseIfAny(cancelBlockers(facts));
    const incidentEvent = { type: "transfer.cancel_asked", actor, text: `Asked the bank to cancel: ${reason}` };
    await payouts.ledger.note(tx, eventFor(incidentId, incidentEvent));
    return cancellable(facts);
  });
  if (transferId) await payouts.bank.cancelTransfer(transferId);
  return assessIncident(payouts, incidentId);
}

/** Ends an invoice that will not be paid through Tripwire, which frees its share of the allowance. */
export async function withdrawInvoice(payouts: Payouts, incidentId: string, reason: string): Promise<Assessment> {
  requireReason(reason);
  await refreshIncident(payouts, incidentId);
  await withFacts(payouts, incidentId, async (tx, facts) => {
    refuseIfAny(withdrawBlockers(facts));
    const incidentEvent = { type: "incident.withdrawn", actor, text: `Invoice withdrawn: ${reason}` };
    await changeIncident(tx, payouts, incidentId, { state: "withdrawn", escalation: null }, incidentEvent);
    await updateReceipt(tx, payouts, incidentId);
  });
  return reassess(payouts, incidentId);
}
