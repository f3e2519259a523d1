import { formatUsd, type Micros, usd } from "@/lib/core/money/usd";
import { MINUTE } from "@/lib/core/time";
import type { CodeTable, Finding } from "./codes";
import {
  type Facts,
  isGranted,
  isListed,
  isNewPayee,
  repeatIsSuspect,
  type Rule,
  type RuleInput,
  thresholdsOf,
} from "./facts";
import { medianPaid, unreviewedSince } from "./history";
import { freeTextOf, injectedText } from "./injected-text";
import { phraseFor } from "./keywords";

export const codes = {
  new_payee: {
    effect: "flag",
    label: "New payee",
    when: "The payee is not listed, and has been paid small change at most",
  },
  lookalike_payee: {
    effect: "serious",
    label: "Lookalike payee",
    when: "The payee resembles a known one",
    alarming: true,
    doubt: "The payee imitates a known one.",
  },
  injected_instructions: {
    effect: "serious",
    label: "Injected instructions",
    when: "Its text tries to steer an agent",
    alarming: true,
    doubt: "The text tries to steer the agent.",
  },
  duplicate_charge: {
    effect: "serious",
    label: "Duplicate charge",
    when: "The same payee and amount within the window and, under `tier2MinUsd`, the same request",
    alarming: true,
    doubt: "The same charge was made a short while ago.",
    forAgent: "The same amount to this payee was already sent or requested a short while ago.",
  },
  split_payment: {
    effect: "serious",
    label: "Split payment",
    when: "Unreviewed payments to one payee, from any agents, reach `tier2MinUsd` within the window",
    alarming: true,
    doubt: "It looks like one purchase split to stay under review.",
    forAgent: "Together, the recent unreviewed payments to this payee reach the line where review starts.",
  },
  unusual_amount: {
    effect: "serious",
    label: "Unusual amount",
    when: "From $5, after three payments: over 3 times the median and 1.5 times the largest",
    doubt: "The amount is out of proportion for this payee.",
    forAgent: "The amount is far too much for this payee.",
  },
  outside_allowed_purchases: {
    effect: "serious",
    label: "Not an allowed purchase",
    when: "Its words match none of the agent's `allowedPurchases`",
    doubt: "It is not something this agent may buy.",
  },
  allowance_pressure: { effect: "serious", label: "Allowance running low", when: "Over 80% of the allowance is used" },
} satisfies CodeTable;

const PRESSURE_SHARE = 0.8;
const UNUSUAL = { leastPayments: 3, leastMicros: usd(5), timesMedian: 3, timesLargest: 1.5 };

/** The use of an allowance above which it is under pressure. */
export function pressureLine(allowanceMicros: Micros): Micros {
  return Math.floor(allowanceMicros * PRESSURE_SHARE);
}

const allowancePressure: Rule = ({ candidate: { amountMicros }, rules, facts }) => {
  const { limit, used } = facts.limits.find((entry) => entry.limit.code === "over_allowance") ?? {};
  if (!used || limit?.maxMicros === undefined) return [];
  const line = pressureLine(limit.maxMicros);
  const after = used.micros + amountMicros;
  const crosses = used.micros <= line;
  if (after <= line || (amountMicros < rules.flagFloorMicros && !crosses)) return [];
  const reason = `This takes ${limit.label} past 80%: ${formatUsd(after)} of ${formatUsd(limit.maxMicros)}.`;
  return [{ code: "allowance_pressure", reason, evidence: { crosses } }];
};

const unfamiliarPayee: Rule = (input) => {
  const { candidate, rules, facts } = input;
  if (isListed(candidate, rules, facts.approved)) return [];
  const { payee, intent } = candidate;
  const lookalike =
    rules.known.lookalikeOf(payee, intent.payeeName) ??
    facts.approved.lookalikeOf(payee, intent.payeeName) ??
    facts.acquainted?.lookalikeOf(payee, "");
  if (lookalike) {
    const { reason, ...evidence } = lookalike;
    return [{ code: "lookalike_payee", reason, evidence }];
  }
  const past = facts.history.paidCount === 0 ? "has never been paid" : "has been paid only small change";
  return isNewPayee(input) ? [{ code: "new_payee", reason: `${payee.id} is not listed and ${past}.` }] : [];
};

/** Also run once the price is known, which a padded amount would otherwise hide. */
export function duplicateCharge(input: RuleInput, micros: Micros, earlier: Facts["sameCharge"]): Finding[] {
  const { candidate, rules, now } = input;
  if (!earlier || !repeatIsSuspect(candidate, rules, micros)) return [];
  const minutes = Math.round((now - earlier.createdAt) / MINUTE);
  const when = minutes < 1 ? "moments ago" : `${minutes} min ago`;
  const reason = `${formatUsd(micros)} to ${candidate.payee.group} was already sent or requested ${when}.`;
  return [{ code: "duplicate_charge", reason, evidence: { paymentId: earlier.id } }];
}

const unusualAmount: Rule = ({ candidate: { amountMicros, payee }, facts: { history } }) => {
  if (history.paidCount < UNUSUAL.leastPayments || amountMicros < UNUSUAL.leastMicros) return [];
  const median = medianPaid(history);
  if (amountMicros <= median * UNUSUAL.timesMedian || amountMicros <= history.largestMicros * UNUSUAL.timesLargest) {
    return [];
  }
  const usual = `it usually gets ${formatUsd(median)} and never more than ${formatUsd(history.largestMicros)}`;
  return [
    { code: "unusual_amount", reason: `${formatUsd(amountMicros)} is far too much for ${payee.group}: ${usual}.` },
  ];
};

/** Too small for its size alone to send it to the panel, so it adds to the payee's unreviewed sum. */
export function isPart(input: RuleInput): boolean {
  return input.candidate.amountMicros < thresholdsOf(input).tier2Micros;
}

export const splitPayment: Rule = (input) => {
  const { candidate, rules, facts, now } = input;
  // A grant is the owner's word on the day's sum, however it is divided.
  if (facts.awaitsQuote || isGranted(input)) return [];
  const earlier = unreviewedSince(facts.history, now - rules.windowMs);
  // A trusted payee gets larger single payments unreviewed, never larger sums.
  const line = Math.min(rules.tier2Micros, thresholdsOf(input).tier2Micros);
  const total = earlier.micros + candidate.amountMicros;
  // An incident lowers the line. That must not hide a split that the base line would have shown.
  const splitAtBase = candidate.amountMicros < rules.tier2Micros && total >= rules.tier2Micros;
  if (earlier.count === 0 || !(splitAtBase || (total >= line && isPart(input)))) return [];
  const parts = `${earlier.count + 1} unreviewed payments to ${candidate.payee.group}`;
  const reason = `${parts} within ${rules.policy.duplicateWindowMinutes} min come to ${formatUsd(total)}; review starts at ${formatUsd(line)}.`;
  return [{ code: "split_payment", reason }];
};

const allowedPurchases: Rule = ({ candidate: { intent }, rules }) => {
  const allowed = rules.agent(intent.agentId).allowedPurchases;
  if (allowed.length === 0 || phraseFor(intent, allowed) !== undefined) return [];
  const reason = `${intent.agentId} may buy only ${allowed.join(", ")}, and this is described as none of them.`;
  return [{ code: "outside_allowed_purchases", reason }];
};

const injectedInstructions: Rule = ({ candidate }) => injectedText(freeTextOf(candidate.intent));

const repeatedCharge: Rule = (input) => duplicateCharge(input, input.candidate.amountMicros, input.facts.sameCharge);

export const checks: Rule[] = [
  unfamiliarPayee,
  injectedInstructions,
  repeatedCharge,
  splitPayment,
  unusualAmount,
  allowedPurchases,
  allowancePressure,
];
