import { canonicalJson } from "@/lib/core/json";
import { MINUTE } from "@/lib/core/time";
import { requireFresh, requireReason, withReason } from "@/lib/payouts/orders/approvals";
import { amend, type Assessment } from "@/lib/payouts/decide/assessment";
import { endedReason, present } from "@/lib/payouts/decide/blockers";
import { CANCELLED_BY_OWNER } from "@/lib/payouts/decide/playbook";
import { withCaseFile } from "./case-file";
import type { Payouts } from "@/lib/payouts/context";
import type { Evidence } from "@/lib/payouts/decide/evidence";
import { conversionInFlight, evidenceOf, type CaseFile, lateArrivals, openAttempt } from "./facts";
import { updateReceipt } from "@/lib/payouts/invoices/receipts";
import { changeAttempt, changeIncident, note } from "./records";
import { assessIncident, refreshIncident } from "@/lib/payouts/lifecycle";
import { refuseIfAny } from "@/lib/payouts/decide/refusals";
import { saveEvidence } from "@/lib/payouts/orders/sending";
import { lookUpAttempt } from "@/lib/payouts/orders/transfer-sync";

/* What only the owner may do, besides approving. The caller has checked that it is the owner. */

/** Far longer than any request, with all its retries, can stay in the air. */
const RELEASE_AFTER_MS = 10 * MINUTE;

const OTHER_TERMS = "The bank holds a transfer on other terms under its request id. Cancel it at the bank.";

function cancellable(file: CaseFile): string | undefined {
  const candidates = [...lateArrivals(file), openAttempt(file)];
  const unsent = candidates.find(
    (attempt) => attempt?.transferId && !["SENT", "PAID"].includes(attempt.bankStatus ?? ""),
  );
  return unsent?.transferId ?? undefined;
}

type Blockers = Record<"release" | "cancel" | "withdraw" | "resume", string[]>;

/** For each of the owner's other actions, what stands in its way. */
export function ownerBlockers(file: CaseFile, now: number): Blockers {
  const open = openAttempt(file);
  const mayLand = open?.state === "intent" && open.openSends > 0 && now < (open.lastSentAt ?? 0) + RELEASE_AFTER_MS;
  return {
    release: present(
      open?.state !== "intent" && "Only an attempt that the bank has never confirmed can be released.",
      mayLand && "Its request could still land. Escalate the incident to stop resends, then wait ten minutes.",
    ),
    cancel: present(!cancellable(file) && "The bank can cancel only a transfer that it has not yet sent."),
    withdraw: present(
      endedReason(file),
      (open ?? lateArrivals(file)[0]) && "A transfer for it is paid or may still go out.",
      conversionInFlight(file) && "A conversion for it has not settled.",
    ),
    resume: present(!["escalated", "written_off"].includes(file.incident.state) && "The incident is not escalated."),
  };
}

/** The owner's own entry replaces all earlier evidence, unless that is no longer as `seen`. Nothing else lowers a flag. */
export async function enterEvidence(
  payouts: Payouts,
  incidentId: string,
  evidence: Evidence,
  reason: string,
  seen?: Evidence,
  actor = "owner",
): Promise<Assessment> {
  requireReason(reason);
  return amend(payouts, incidentId, async (tx, file) => {
    if (seen) requireFresh(canonicalJson(seen), canonicalJson(evidenceOf(file.incident)));
    const incidentEvent = { type: "evidence.entered", actor, text: `Evidence entered: ${reason}`, data: { evidence } };
    await saveEvidence(tx, payouts, file, evidence, incidentEvent);
  });
}

/** Gives an escalated or written-off incident back to the code and the agents. Its evidence stays. */
export const resumeIncident = withReason(async (payouts, incidentId, reason, actor) => {
  return amend(payouts, incidentId, async (tx, file) => {
    refuseIfAny(ownerBlockers(file, tx.now).resume);
    const from = file.incident.state === "escalated" ? "escalation" : "its write-off";
    const incidentEvent = { type: "incident.resumed", actor, text: `Taken back from ${from}: ${reason}` };
    await changeIncident(tx, payouts, incidentId, { state: "open", escalation: null }, incidentEvent);
  });
});

/** Frees an invoice from an attempt that the bank, asked once more, has no trace of. It is still watched for. */
export const releaseAttempt = withReason(async (payouts, incidentId, reason, actor) => {
  const askedAt = payouts.clock.now();
  const open = openAttempt(await refreshIncident(payouts, incidentId));
  refuseIfAny(present(open?.state === "intent" && (await lookUpAttempt(payouts, open)) === "mismatch" && OTHER_TERMS));
  return amend(payouts, incidentId, async (tx, file) => {
    refuseIfAny(ownerBlockers(file, askedAt).release);
    const changes = { state: "abandoned", endedBecause: "the owner released it" } as const;
    const incidentEvent = { type: "transfer.released", actor, text: `Unconfirmed attempt released: ${reason}` };
    await changeAttempt(tx, payouts, openAttempt(file)?.id ?? "", changes, incidentEvent);
  });
});

/** Asks the bank to cancel. The invoice is free only once the bank shows the transfer cancelled. */
export const cancelTransfer = withReason(async (payouts, incidentId, reason, actor) => {
  await refreshIncident(payouts, incidentId);
  const transferId = await withCaseFile(payouts, incidentId, async (tx, file) => {
    refuseIfAny(ownerBlockers(file, tx.now).cancel);
    const incidentEvent = { type: "transfer.cancel_asked", actor, text: `Asked the bank to cancel: ${reason}` };
    await note(tx, payouts, incidentId, incidentEvent);
    return cancellable(file);
  });
  if (transferId) await payouts.bank.cancelTransfer(transferId);
  await withCaseFile(payouts, incidentId, async (tx, { attempts }) => {
    const attempt = attempts.find((made) => made.transferId === transferId && made.state !== "abandoned");
    const accepted = { type: "transfer.cancel_accepted", text: "The bank took the request to cancel." };
    if (attempt) await changeAttempt(tx, payouts, attempt.id, { endedBecause: CANCELLED_BY_OWNER }, accepted);
  });
  return assessIncident(payouts, incidentId);
});

/** Ends an invoice that will not be paid through Tripwire, which frees its share of the allowance. */
export const withdrawInvoice = withReason(async (payouts, incidentId, reason, actor) => {
  await refreshIncident(payouts, incidentId);
  return amend(payouts, incidentId, async (tx, file) => {
    refuseIfAny(ownerBlockers(file, tx.now).withdraw);
    const incidentEvent = { type: "incident.withdrawn", actor, text: `Invoice withdrawn: ${reason}` };
    await changeIncident(tx, payouts, incidentId, { state: "withdrawn", escalation: null }, incidentEvent);
    await updateReceipt(tx, payouts, incidentId);
  });
});
