import { formatMoney } from "@/lib/core/money/currency";
import { withReason } from "@/lib/payouts/orders/approvals";
import { amend } from "@/lib/payouts/decide/assessment";
import { endedReason, LATE_ARRIVAL, looseEnds, NOT_PAID, present } from "@/lib/payouts/decide/blockers";
import { factsNow } from "@/lib/payouts/incidents/case-file";
import { refusalIn, refuseIfAny } from "@/lib/payouts/decide/refusals";
import {
  isPaidOnOtherTerms,
  type CaseFile,
  type Facts,
  lateArrivals,
  openAttempt,
} from "@/lib/payouts/incidents/facts";
import { lastingFaults } from "./books";
import type { Payouts } from "@/lib/payouts/context";
import { changeIncident } from "@/lib/payouts/incidents/records";
import { refreshIncident } from "@/lib/payouts/lifecycle";
import { lookUpAttempt } from "@/lib/payouts/orders/transfer-sync";
import { requireUnchanged } from "./ledger-check";

export const BOOKS_TIE = "The books tie. Resume the incident and certify it.";

function writeOffBlockers(facts: Facts): string[] {
  const ended = endedReason(facts);
  if (ended) return [ended];
  const open = openAttempt(facts);
  // Only the bank can say whether it paid an unconfirmed request on other terms.
  const mayBePaid = open?.state === "paid" || (open?.state === "intent" && open.openSends > 0);
  return present(
    facts.incident.state !== "escalated" && "Only an escalated incident can be written off. Try to certify it first.",
    !mayBePaid && NOT_PAID,
    ...looseEnds(facts),
    lateArrivals(facts).some(({ bankStatus }) => bankStatus !== "PAID") && LATE_ARRIVAL,
  );
}

/** For a page, which must not offer a write-off that would be refused. It reads the bank's books and writes nothing. */
export async function writeOffProspects(payouts: Payouts, facts: Facts): Promise<string[]> {
  const blockers = writeOffBlockers(facts);
  const open = openAttempt(facts);
  if (blockers.length > 0 || !open) return blockers;
  if (open.state === "intent") return present(!isPaidOnOtherTerms(open) && NOT_PAID);
  return lastingFaults(payouts, facts).then(
    (untied) => present(untied.length + lateArrivals(facts).length === 0 && BOOKS_TIE),
    (error: unknown) => refusalIn(error)?.reasons ?? ["The bank's books could not be read."],
  );
}

/** Such a transfer is never adopted and can no longer be cancelled, so nothing else ends its incident. */
async function paidOnOtherTerms(payouts: Payouts, file: CaseFile): Promise<string[]> {
  const open = openAttempt(file);
  if (open?.state !== "intent") return [];
  const found =
    (await lookUpAttempt(payouts, open)) === "mismatch" ? await payouts.bank.findTransfers(open.requestId) : [];
  const standing = found.filter(({ status }) => status !== "CANCELLED");
  refuseIfAny(present((standing.length === 0 || standing.some(({ status }) => status !== "PAID")) && NOT_PAID));
  return standing.map(
    ({ shortReference, amount }) =>
      `Transfer ${shortReference} paid ${formatMoney(amount)}, and is not the one transfer that was asked for.`,
  );
}

/**
 * The owner ends a paid invoice whose books will never tie. This is not a close: nothing is certified, and the ledger
 * keeps what did not tie. The invoice stays locked and counted, and its transfers are still watched.
 */
export const writeOffDifference = withReason(async (payouts, incidentId, reason, actor) => {
  const file = await refreshIncident(payouts, incidentId);
  refuseIfAny(writeOffBlockers(factsNow(payouts, file)));
  const faults = present(
    ...(await paidOnOtherTerms(payouts, file)),
    ...(await lastingFaults(payouts, file)),
    lateArrivals(file).length > 0 && LATE_ARRIVAL,
  );
  refuseIfAny(present(faults.length === 0 && BOOKS_TIE));

  return amend(payouts, incidentId, async (tx, current) => {
    await requireUnchanged(tx, payouts, file, current);
    const text = `Written off, not certified. ${faults.join(" ")} Reason: ${reason}`;
    const incidentEvent = { type: "incident.written_off", actor, text, data: { faults } };
    await changeIncident(tx, payouts, incidentId, { state: "written_off", escalation: null }, incidentEvent);
  });
});
