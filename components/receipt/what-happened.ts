import type { Outcome } from "@/components/actions";
import { plural } from "@/lib/core/text";
import type { Receipt } from "@/lib/payments/receipts/schema";

export function whyBlocked({ steps, payment }: Receipt): string | undefined {
  return steps.findLast((step) => step.outcome === "block")?.reasons[0] ?? payment?.userMessage ?? payment?.error;
}

type Standing = [label: string, tone?: Outcome["tone"]];

/** Where a payment stands once a person has acted on it. Only what they wanted, or can expect, is good news. */
function standingOf({ status, code, amounts, approval, payment, waitsForResume }: Receipt): Standing {
  if (code === "declined") return ["Declined, and not paid"];
  if (code === "cancelled") return ["Cancelled, and not paid"];
  if (code && payment?.resolvedBy) return ["Marked not paid"];
  if (code) return ["Not paid", "warn"];
  if (amounts.paidUsd !== undefined) return ["Paid"];
  if (amounts.returnedUsd !== undefined) return ["Returned by the bank", "warn"];
  if (status === "payment_unknown") return ["Still unconfirmed", "warn"];
  if (waitsForResume) return ["Approved, and waiting for Resume", "warn"];
  if (approval?.via === "wallet") return ["Waiting for the wallet's holder", "neutral"];
  if (approval) return [approval.needed ? "Waiting for someone else's approval" : "Waiting for approval", "neutral"];
  if (payment?.errorCode) return ["Approved, but not paid yet", "warn"];
  return [status === "pending_network" ? "Approved, and in its final check" : "Approved, and on its way", "neutral"];
}

/** Made from the state that an action left, never from the fact that its request succeeded. */
export function whatHappened(receipt: Receipt): Outcome {
  const [label, tone] = standingOf(receipt);
  const why = receipt.code ? whyBlocked(receipt) : receipt.payment?.userMessage;
  return { message: tone === "warn" && why ? `${label}. ${why}` : `${label}.`, tone };
}

/** The same for many: how many stand where, and why any could not be acted on. */
export function whatHappenedToAll(receipts: Receipt[], refusals: string[] = []): Outcome {
  const standings = receipts.map(standingOf);
  const counts = [...new Set(standings.map(([label]) => label))].map(
    (label) => `${label}: ${plural(standings.filter(([other]) => other === label).length, "payment")}.`,
  );
  const refused = refusals.length > 0 ? [`Unchanged: ${plural(refusals.length, "payment")}.`, refusals.at(-1)] : [];
  const tone = (["warn", "neutral"] as const).find((worst) => standings.some(([, given]) => given === worst));
  return { message: [...counts, ...refused].join(" "), tone: refusals.length > 0 ? "bad" : tone };
}
