import { formatMoney } from "@/lib/core/money/currency";
import type { Assessment } from "@/lib/payouts/decide/assessment";
import { endedReason, plainTime, present } from "@/lib/payouts/decide/blockers";
import { describeFailure, failureIn } from "@/lib/payouts/decide/playbook";
import { ACTION_LABELS } from "@/lib/payouts/decide/recommendation";
import { amountOf, describeOtherTerms, type Facts, openAttempt } from "@/lib/payouts/incidents/facts";
import { legsOf } from "@/lib/payouts/orders/conversion-sync";
import { isStalled, isUnwinding } from "@/lib/payouts/orders/statuses";

export interface Standing {
  message: string;
  tone: "good" | "neutral" | "warn";
}

function moneyIn(facts: Facts): Standing {
  const amount = formatMoney(amountOf(facts.incident));
  const latest = openAttempt(facts) ?? facts.attempts.at(-1);
  if (!latest) return { message: "No transfer has been made.", tone: "neutral" };
  if (latest.otherTerms) return { message: latest.otherTerms.map(describeOtherTerms).join(" "), tone: "warn" };
  switch (latest.state) {
    case "intent":
      return { message: "The bank has not confirmed the transfer.", tone: "warn" };
    case "live":
      return isUnwinding(latest.bankStatus ?? "") || isStalled(latest.bankStatus ?? "")
        ? { message: `The bank shows the transfer as ${latest.bankStatus}.`, tone: "warn" }
        : { message: `${amount} is on its way.`, tone: "good" };
    case "paid":
      return { message: `The bank shows ${amount} paid.`, tone: "good" };
    case "abandoned":
      return { message: `Not paid: ${latest.endedBecause}.`, tone: "warn" };
    case "dead": {
      const bought = facts.conversions.find(({ attemptId, state }) => attemptId === latest.id && state === "settled");
      return bought
        ? { message: `${formatMoney(legsOf(bought).buy)} is bought. The invoice is not paid yet.`, tone: "neutral" }
        : { message: `Not paid: ${describeFailure(failureIn(latest))}.`, tone: "warn" };
    }
  }
}

/** What to tell a person after any action: where the invoice now stands, not that the request went through. */
export function standingOf({ facts, decision: { recommended } }: Assessment): Standing {
  const { state, deferredUntil } = facts.incident;
  const ended = endedReason(facts);
  if (ended) return { message: ended, tone: state === "closed" ? "good" : "neutral" };
  const { message, tone } = moneyIn(facts);
  if (state === "escalated")
    return { message: `${message} It is escalated, so nothing more is sent without you.`, tone: "warn" };
  const deferred = deferredUntil !== null && deferredUntil > facts.now && `Deferred until ${plainTime(deferredUntil)}.`;
  const next =
    recommended === "escalate"
      ? "It needs your decision."
      : recommended !== "wait" && `Next: ${ACTION_LABELS[recommended].toLowerCase()}.`;
  return { message: present(message, deferred, next).join(" "), tone };
}

/** The reply to every action on an incident. */
export function actionReply(assessment: Assessment): object {
  const { id, state } = assessment.facts.incident;
  return { id, state, decision: assessment.decision, standing: standingOf(assessment) };
}
