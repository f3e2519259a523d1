import type { Tx } from "@/lib/db/sql";
import { recordRailOutcome } from "@/lib/payments/lifecycle";
import type { RailOutcome } from "@/lib/payments/rail";
import type { Payouts } from "@/lib/payouts/context";
import { describeFailure, failureIn } from "@/lib/payouts/decide/playbook";
import { caseFileIn } from "@/lib/payouts/incidents/case-file";
import { type CaseFile, lastFailedAttempt, openAttempt, describeOtherTerms } from "@/lib/payouts/incidents/facts";

/** What the invoice's receipt should say. */
export function outcomeOf(file: CaseFile): RailOutcome {
  const incidentId = file.incident.id;
  const otherTerms = file.attempts.flatMap((attempt) => attempt.otherTerms ?? []);
  const paidOtherwise = otherTerms.filter(({ status }) => status === "PAID");
  const remarks = { incidentId, errorCode: "other_terms", userMessage: otherTerms.map(describeOtherTerms).join(" ") };
  const paid = file.attempts.find((attempt) => attempt.bankStatus === "PAID" && !attempt.otherTerms);
  if (paidOtherwise.length > 0) {
    const asAsked = paid ? file.incident.valueMicros : 0;
    const amountMicros = paidOtherwise.reduce((sum, { valueMicros }) => sum + valueMicros, asAsked);
    return { ...remarks, state: "paid", amountMicros, ref: paidOtherwise[0]?.shortReference };
  }
  if (!paid && otherTerms.some(({ status }) => status === "FAILED")) return { ...remarks, state: "returned" };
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
  const refused = latest ? undefined : file.attempts.at(-1);
  if (refused) {
    const userMessage = `Not paid: ${refused.endedBecause}. The owner can send it again from the Payouts page.`;
    return { state: "in_transit", incidentId, errorCode: "not_sent", userMessage };
  }
  if (latest?.state !== "dead" && latest?.bankStatus !== "FAILED") return { state: "in_transit", incidentId };
  const userMessage = `The transfer came back: ${describeFailure(failureIn(latest))}. Do not submit the invoice again.`;
  return { state: "returned", incidentId, errorCode: latest.failureCode ?? undefined, userMessage };
}

export async function updateReceipt(tx: Tx, payouts: Payouts, incidentId: string): Promise<void> {
  const file = await caseFileIn(tx, payouts, incidentId);
  const outcome = outcomeOf(file);
  // The payment's own worker records that the first transfer is on its way.
  if (outcome.state === "in_transit" && !file.attempts.some(({ state }) => state === "dead" || state === "abandoned"))
    return;
  await recordRailOutcome(payouts.engine, tx, file.incident.paymentId, outcome);
}
