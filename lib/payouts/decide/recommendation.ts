import { HOUR, MINUTE } from "@/lib/core/time";
import { formatMoney } from "@/lib/core/money/currency";
import {
  type Attempt,
  conversionInFlight,
  describeOtherTerms,
  evidenceOf,
  type Facts,
  type Incident,
  lastFailedAttempt,
  lateArrivals,
  openAttempt,
  sameTerms,
} from "@/lib/payouts/incidents/facts";
import {
  cautions,
  closeBlockers,
  conversionBlockers,
  DISPUTED,
  emptyWallet,
  endedReason,
  fundBlockers,
  fundingPlanFor,
  HALTED,
  hardStops,
  holdEndsAt,
  judgementBlockers,
  LATE_ARRIVAL,
  NOT_PAID,
  present,
  replaceBlockers,
  unsettledMoney,
  WITH_A_PERSON,
  withAPerson,
} from "./blockers";
import { disputesReceipt, fraudSigns } from "./evidence";
import { describeShortfall, type FundingPlan } from "./funding-plan";
import { describeFailure, failureOf } from "./playbook";
import { isKnownStatus, isStalled, isUnwinding } from "@/lib/payouts/orders/statuses";

export const ACTION_LABELS = {
  wait: "Wait",
  replace: "Replace the payment",
  fund: "Fund the replacement",
  request_correction: "Ask for corrected details",
  send_status: "Tell the supplier where it stands",
  send_proof: "Send proof of payment",
  escalate: "Hand to a person",
  close: "Reconcile and certify",
  none: "Nothing to do",
} as const;

export type Recommendation = keyof typeof ACTION_LABELS;
export type Action = Exclude<Recommendation, "none">;
export type Severity = "info" | "warning" | "critical";

interface Advice {
  recommended: Recommendation;
  severity: Severity;
  /** Written by this code alone, so an agent may read them. */
  reasons: string[];
  /** When the answer could change with nothing but time. */
  recheckAt?: number;
  /** Set when time alone has brought it to the owner. */
  needsOwner?: boolean;
}

export interface Decision extends Advice {
  /** What may be done without the owner's approval. */
  allowed: Action[];
  blocked: { action: Action; reasons: string[] }[];
  needsOwner: boolean;
  /** Present when the wallet is short of a replacement. */
  funding?: FundingPlan;
}

/** The part of a decision that lists show. */
export interface Summary extends Pick<Decision, "recommended" | "severity" | "reasons"> {
  transferStatus: string | null;
}

/** A failure normally turns CANCELLED, and a request is normally answered, within seconds. */
const STUCK_AFTER_MS = 30 * MINUTE;

function escalate(reasons: string[], severity: Severity = "warning"): Advice {
  return { recommended: "escalate", severity, reasons };
}

function wait(reasons: string[], recheckAt?: number): Advice {
  return { recommended: "wait", severity: "info", reasons, recheckAt };
}

const windowFrom = (start: number, { policy }: Facts): number => start + policy.settlementWindowHours * HOUR;

function waitUntil(deadline: number, { now }: Facts, patient: string, overdue: string): Advice {
  return now < deadline ? wait([patient], deadline) : escalate([overdue]);
}

function adviseInFlight(attempt: Attempt, facts: Facts): Advice {
  const { bankStatus: status, createdAt, statusSince } = attempt;
  if (attempt.otherTerms) return escalate(attempt.otherTerms.map(describeOtherTerms));
  if (status === null) {
    if (facts.halted) return wait([HALTED], facts.now + MINUTE);
    const patient = "The bank has not confirmed the transfer. It is being looked up by its request id.";
    const overdue = "The bank has not confirmed the transfer in 30 minutes.";
    return waitUntil(createdAt + STUCK_AFTER_MS, facts, patient, overdue);
  }
  if (!isKnownStatus(status)) return escalate([`The bank reports a status that is not a known one: ${status}.`]);
  if (isStalled(status)) return escalate([`The transfer reads ${status}. It can still go out: resolve or cancel it.`]);
  if (isUnwinding(status)) {
    const patient = `The transfer reads ${status}. Its money is not back until the bank shows it CANCELLED.`;
    const deadline = (statusSince ?? createdAt) + STUCK_AFTER_MS;
    return waitUntil(deadline, facts, patient, `The transfer has read ${status} for over 30 minutes.`);
  }
  const hours = facts.policy.settlementWindowHours;
  const patient = `The transfer reads ${status}, inside the ${hours}-hour settlement window. Replacing it could pay twice.`;
  const overdue = `The transfer still reads ${status} after ${hours} hours.`;
  return waitUntil(windowFrom(createdAt, facts), facts, patient, overdue);
}

function advisePaid(facts: Facts): Advice {
  if (disputesReceipt(evidenceOf(facts.incident))) {
    const reasons = [DISPUTED, "The bank reports it paid, so their bank can trace it by the payment reference."];
    return { recommended: "send_proof", severity: "warning", reasons };
  }
  const blockers = closeBlockers(facts);
  if (blockers.length === 0)
    return { recommended: "close", severity: "info", reasons: ["The transfer has stayed paid through the hold."] };
  // Reading it settles this, and the owner's list already shows unread mail.
  if (facts.unreadMessages.length > 0) return wait(blockers);
  const conversion = conversionInFlight(facts);
  const deadline = Math.max(holdEndsAt(facts) ?? 0, conversion ? windowFrom(conversion.createdAt, facts) : 0);
  return facts.now < deadline ? wait(blockers, deadline) : escalate(blockers);
}

function wantsCorrection(facts: Facts): boolean {
  const failed = lastFailedAttempt(facts);
  if (!failed || openAttempt(facts) || !facts.supplier) return false;
  return failureOf(failed.failureCode).rule === "AFTER_CHANGE" && sameTerms(facts.supplier, failed);
}

function adviseUnstarted(facts: Facts): Advice {
  const stops = hardStops({ ...facts, halted: false });
  if (stops.length > 0) return escalate(stops);
  if (facts.halted) return wait([HALTED], facts.now + MINUTE);
  const overdue = "The first transfer has not been made in 30 minutes. The server's log says why.";
  return waitUntil(facts.incident.createdAt + STUCK_AFTER_MS, facts, "The first transfer is being made.", overdue);
}

function adviseUnpaid(facts: Facts): Advice {
  const judged = judgementBlockers({ ...facts, halted: false });
  const failure = failureOf(lastFailedAttempt(facts)?.failureCode ?? null);
  if (wantsCorrection(facts)) return { recommended: "request_correction", severity: "warning", reasons: judged };
  if (judged.length > 0)
    return escalate([...judged, ...emptyWallet(facts)], failure.kind === "possible_duplicate" ? "critical" : "warning");

  const waiting = present(facts.halted && HALTED, ...unsettledMoney(facts));
  const isLate = facts.now >= windowFrom(lastFailedAttempt(facts)?.statusSince ?? facts.now, facts);
  if (waiting.length > 0) return isLate && !facts.halted ? escalate(waiting) : wait(waiting, facts.now + MINUTE);

  // Nothing is replaced until someone asks, and there may be no agent to do so.
  const late = present(isLate && `Nobody has replaced it in ${facts.policy.settlementWindowHours} hours.`);
  const returned = `The transfer was cancelled and refunded because ${describeFailure(failure)}, a passing fault.`;
  const plan = fundingPlanFor(facts);
  if (!plan) return { recommended: "replace", severity: "warning", reasons: [returned, ...late], needsOwner: isLate };

  const blockers = conversionBlockers(facts);
  if (blockers.length > 0 || !plan.sell) return escalate([describeShortfall(plan), ...blockers]);
  const remedy = `Buying ${formatMoney(plan.buy)} for about ${formatMoney(plan.sell)} covers it.`;
  const reasons = [returned, describeShortfall(plan), remedy, ...fundBlockers(facts), ...late];
  return { recommended: "fund", severity: "warning", reasons, needsOwner: isLate };
}

function adviseOnTransfers(facts: Facts): Advice {
  const open = openAttempt(facts);
  if (!open) return facts.attempts.length === 0 ? adviseUnstarted(facts) : adviseUnpaid(facts);
  return open.state === "paid" ? advisePaid(facts) : adviseInFlight(open, facts);
}

function advise(facts: Facts): Advice {
  const evidence = evidenceOf(facts.incident);
  const paidTwice = lateArrivals(facts).length > 0 && facts.incident.state !== "written_off";
  const alarms = present(paidTwice && LATE_ARRIVAL, ...fraudSigns(evidence));
  const ended = endedReason(facts);
  if (ended) {
    const news = present(...alarms, disputesReceipt(evidence) && DISPUTED);
    const quiet = news.length === 0 || (facts.incident.state === "withdrawn" && lateArrivals(facts).length === 0);
    return quiet ? { recommended: "none", severity: "info", reasons: [ended] } : escalate([...news, ended]);
  }
  const advice = adviseOnTransfers(facts);
  const escalated = facts.incident.state === "escalated";
  if (alarms.length === 0 && !escalated) return advice;
  const context = openAttempt(facts) ? advice.reasons : [...cautions(facts), ...emptyWallet(facts)];
  const reasons = [...new Set(present(...alarms, ...context, escalated && WITH_A_PERSON))];
  return escalate(reasons, alarms.length > 0 || advice.severity === "critical" ? "critical" : "warning");
}

function blockersByAction(facts: Facts): Record<Action, string[]> {
  const ended = endedReason(facts);
  const state = openAttempt(facts)?.state;
  // A reply to a message that may be a fraud tells its sender what to try next.
  const silence = present(ended, ...fraudSigns(evidenceOf(facts.incident)), withAPerson(facts));
  const nothingToCorrect = !wantsCorrection(facts) && "The bank has not faulted the registered details.";
  return {
    wait: present(ended),
    replace: replaceBlockers(facts),
    fund: fundBlockers(facts),
    request_correction: present(...silence, nothingToCorrect),
    send_status: present(...silence, state !== "live" && "No transfer is on its way."),
    send_proof: present(...silence, state !== "paid" && NOT_PAID),
    escalate: present(ended),
    close: closeBlockers(facts),
  };
}

/** What to do about an invoice, what else may be done, and what may not and why. */
export function decide(facts: Facts): Decision {
  const advice = advise(facts);
  const actions = Object.entries(blockersByAction(facts)) as [Action, string[]][];
  const allowed = actions.filter(([, reasons]) => reasons.length === 0).map(([action]) => action);
  const blocked = actions.filter(([, reasons]) => reasons.length > 0).map(([action, reasons]) => ({ action, reasons }));
  const needsOwner =
    advice.needsOwner ||
    ["escalate", "request_correction", "send_proof"].includes(advice.recommended) ||
    (advice.recommended === "fund" && !allowed.includes("fund"));
  return { ...advice, allowed, blocked, needsOwner, funding: fundingPlanFor(facts) };
}

/** For a list: the code's own reason or, where that only says who has the incident, why it was handed over. */
export function reasonFor({ reasons }: Summary, escalation: Incident["escalation"]): string | undefined {
  return (
    reasons.find((reason) => reason !== WITH_A_PERSON) ?? (escalation ? `Escalated: ${escalation.reason}` : reasons[0])
  );
}
