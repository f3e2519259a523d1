import type { Tx } from "@/lib/db/sql";
import { recordRailOutcome } from "@/lib/payments/lifecycle";
import type { RailOutcome } from "@/lib/payments/rail";
import type { Payouts } from "@/lib/payouts/context";
import { describeFailure, failureOf } from "@/lib/payouts/decide/playbook";
import { caseFileIn } from "@/lib/payouts/incidents/case-file";
import { type CaseFile, lastFailedAttempt, openAttempt } from "@/lib/payouts/incidents/facts";

/** What the invoice's receipt should say. */
export function outcomeOf(file: CaseFile): RailOutcome {
  const incidentId = file.incident.id;
  const paid = file.attempts.find(({ bankStatus }) => bankStatus === "PAID");
  if (paid)
    return {
      state: "paid",
      incidentId,
      paymentId: paid.transferId ?? undefined,
      ref: paid.shortReference ?? undefined,
    };
  if (file.incident.state === "withdrawn") {
    return { state: "not_paid", incidentId, errorCode: "withdrawn", userMessage: "The owner withdrew the invoice." };
  }
  const latest = openAttempt(file) ?? lastFailedAttempt(file);
  if (latest?.state !== "dead" && latest?.bankStatus !== "FAILED") return { state: "in_transit", incidentId };
  const userMessage = `The transfer came back: ${describeFailure(failureOf(latest.failureCode))}. Do not submit the invoice again.`;
  return { state: "returned", incidentId, errorCode: latest.failureCode ?? undefined, userMessage };
}

export async function updateReceipt(tx: Tx, payouts: Payouts, incidentId: string): Promise<void> {
  const file = await caseFileIn(tx, payouts, incidentId);
  const outcome = outcomeOf(file);
  // The payment's own worker records that the first transfer is on its way.
  if (outcome.state === "in_transit" && !lastFailedAttempt(file)) return;
  await recordRailOutcome(payouts.engine, tx, file.incident.paymentId, outcome);
}
