import { formatMoney } from "@/lib/core/money/currency";
import { formatUsd, usd } from "@/lib/core/money/usd";
import { disputesReceipt, fraudSigns } from "./evidence";
import {
  amountOf,
  type CaseFile,
  conversionInFlight,
  evidenceOf,
  type Facts,
  lastFailedAttempt,
  lateArrivals,
  openAttempt,
  sameTerms,
} from "@/lib/payouts/incidents/facts";
import { describeShortfall, describeSource, type FundingPlan, planFunding } from "./funding-plan";
import { describeFailure, failureIn } from "./playbook";

/* Each function lists what stands in the way of one action. An empty list allows it. */

export const HALTED = "Tripwire is halted.";
/** Never the reason itself: one agent may have written it for another to read. */
export const WITH_A_PERSON = "The incident is with a person.";
export const LATE_ARRIVAL = "A transfer turned up for an attempt that had been given up, and it is not cancelled.";
export const NOT_PAID = "The bank does not show the invoice paid.";
export const DISPUTED = "The supplier disputes that the money arrived.";

export function present(...reasons: (string | false | undefined)[]): string[] {
  return reasons.filter((reason) => typeof reason === "string");
}

const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

/** For a sentence that is stored, and so cannot be put in its reader's time zone. */
export function plainTime(at: number): string {
  return `${TIME.format(at)} UTC`;
}

export function endedReason({ incident }: CaseFile): string | undefined {
  if (incident.state === "closed") return "The invoice is paid and certified.";
  if (incident.state === "written_off") return "The invoice is paid and not certified: its difference was written off.";
  return incident.state === "withdrawn" ? "The invoice was withdrawn." : undefined;
}

export function withAPerson({ incident }: CaseFile): string | false {
  return incident.state === "escalated" && WITH_A_PERSON;
}

function openAttemptReason(facts: Facts): string | undefined {
  const open = openAttempt(facts);
  if (!open) return undefined;
  if (open.state === "intent") return "A transfer may already exist: the bank has not confirmed either way.";
  if (open.state === "paid") return "The bank reports the transfer paid, so another would pay the supplier twice.";
  return `The transfer reads ${open.bankStatus}. Its money may be out until the bank shows it CANCELLED.`;
}

/** These stop everyone, the owner included. */
export function hardStops(facts: Facts): string[] {
  const { supplier, incident } = facts;
  return present(
    endedReason(facts) ?? openAttemptReason(facts),
    lateArrivals(facts).length > 0 && LATE_ARRIVAL,
    facts.halted && HALTED,
    facts.payeeDenied && "The supplier is on the deny list.",
    !supplier && "The supplier is no longer registered.",
    supplier && supplier.currency !== incident.currency && `The supplier no longer takes ${incident.currency}.`,
  );
}

/** These stop the code and agents. The owner may go on, in writing. */
export function cautions(facts: Facts): string[] {
  const { incident, supplier, policy } = facts;
  const evidence = evidenceOf(incident);
  const failed = lastFailedAttempt(facts);
  const failure = failed && failureIn(failed);
  const latest = facts.attempts.at(-1);
  const automatic = facts.attempts.filter(({ authority }) => authority === "policy").length;
  const limitMicros = usd(policy.autoReplaceLimitUsd);
  return present(
    ...fraudSigns(evidence),
    evidence.statementShowsCredit && "The supplier's statement shows a credit, so they may already hold the money.",
    failure && failure.rule !== "AUTO" && `The transfer failed because ${describeFailure(failure)}.`,
    latest?.state === "abandoned" && `The last attempt was never made: ${latest.endedBecause}.`,
    supplier && !sameTerms(supplier, latest ?? incident) && "The supplier's bank details differ from those last used.",
    incident.valueMicros > limitMicros &&
      `The invoice is over the ${formatUsd(limitMicros)} limit for automatic replacement.`,
    facts.quorum !== undefined && `A transfer of this size needs ${facts.quorum} people to approve it.`,
    automatic >= policy.maxAutoReplacements &&
      `The policy allows ${policy.maxAutoReplacements} automatic replacements, and none is left.`,
    withAPerson(facts),
  );
}

export function fundingPlanFor(facts: Facts): FundingPlan | undefined {
  if (!facts.market || openAttempt(facts) || endedReason(facts)) return undefined;
  return planFunding(amountOf(facts.incident), lastFailedAttempt(facts)?.feeMinor ?? 0, facts.market, facts.policy);
}

/** The owner may go below a floor, but the bank pays nothing that the wallet does not hold. */
export function emptyWallet(facts: Facts): string[] {
  const plan = fundingPlanFor(facts);
  if (!plan || plan.missing.minor <= plan.floor.minor) return [];
  const { currency } = plan.held;
  const lacking = formatMoney({ minor: plan.missing.minor - plan.floor.minor, currency });
  return [
    `The ${currency} wallet holds ${formatMoney(plan.held)}. Add at least ${lacking} to it at the bank, plus any fee, and then ask the bank again.`,
  ];
}

/** What stops a replacement, money aside. Whatever is here stops its funding too. */
export function judgementBlockers(facts: Facts): string[] {
  const stops = hardStops(facts);
  if (openAttempt(facts) ?? endedReason(facts)) return stops;
  return present(...stops, facts.attempts.length === 0 && "The first transfer has not been made.", ...cautions(facts));
}

/** Why the wallets cannot be relied on just now. */
export function unsettledMoney(facts: Facts): string[] {
  if (!facts.market) return ["The wallet balances could not be read."];
  return present(
    facts.market.refundPending && "The refund has not reached the wallet yet.",
    conversionInFlight(facts) && "A conversion for this replacement has not settled yet.",
  );
}

export function replaceBlockers(facts: Facts): string[] {
  const judged = judgementBlockers(facts);
  if (judged.length > 0) return judged;
  const plan = fundingPlanFor(facts);
  return present(...unsettledMoney(facts), plan && describeShortfall(plan));
}

/** Stops a certificate. For money it is checked at the commit, and is no part of the decision, which reading it settles. */
export function unreadMail({ unreadMessages }: CaseFile): string[] {
  return present(
    unreadMessages.length > 0 && "A supplier's message is unread. Read it first: it may change the answer.",
  );
}

/** What the owner overrides by approving a replacement. Any of these calls for a written reason. */
export function ownerWarnings(facts: Facts): string[] {
  const plan = fundingPlanFor(facts);
  return present(...cautions(facts), ...unreadMail(facts), ...unsettledMoney(facts), plan && describeShortfall(plan));
}

/** What stops a conversion whoever asks. The automatic limit is not among them. */
export function conversionBlockers(facts: Facts): string[] {
  const judged = judgementBlockers(facts);
  if (judged.length > 0) return judged;
  const unsettled = unsettledMoney(facts);
  if (unsettled.length > 0) return unsettled;
  const plan = fundingPlanFor(facts);
  if (!plan) return ["The wallet already covers the replacement."];
  const failedId = lastFailedAttempt(facts)?.id;
  if (facts.conversions.some(({ attemptId, bankStatus }) => attemptId === failedId && bankStatus === "SETTLED")) {
    return ["This replacement has had its one conversion."];
  }
  return plan.sell ? [] : ["No other wallet can pay for it and keep its floor.", ...plan.sources.map(describeSource)];
}

export function fundBlockers(facts: Facts): string[] {
  const blockers = conversionBlockers(facts);
  if (blockers.length > 0) return blockers;
  return present(
    fundingPlanFor(facts)?.needsOwner && "The conversion is over the automatic limit: a person approves it.",
  );
}

export function holdEndsAt(facts: Facts): number | undefined {
  const open = openAttempt(facts);
  return open?.state === "paid" ? (open.statusSince ?? facts.now) + facts.paidHoldMs : undefined;
}

/** Why the story of a paid invoice may not be over. */
export function looseEnds(facts: Facts): string[] {
  const evidence = evidenceOf(facts.incident);
  const endsAt = holdEndsAt(facts);
  return present(
    endsAt !== undefined &&
      facts.now < endsAt &&
      `A paid transfer can still come back. The hold ends on ${plainTime(endsAt)}.`,
    disputesReceipt(evidence) && DISPUTED,
    ...unreadMail(facts),
    ...fraudSigns(evidence),
    conversionInFlight(facts) && "A conversion has not settled.",
  );
}

export function closeBlockers(facts: Facts): string[] {
  const ended = endedReason(facts);
  if (ended) return [ended];
  return present(
    openAttempt(facts)?.state !== "paid" && NOT_PAID,
    ...looseEnds(facts),
    lateArrivals(facts).length > 0 && LATE_ARRIVAL,
    withAPerson(facts),
  );
}
