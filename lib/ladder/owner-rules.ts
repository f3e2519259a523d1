import { canonicalJson } from "@/lib/core/json";
import { formatUsd } from "@/lib/core/money/usd";
import { stillCounts } from "./calibration";
import type { CodeTable } from "./codes";
import { isGranted, repeatIsSuspect, type Rule } from "./facts";
import type { Intent } from "./intent";
import { bodyKeyOf } from "./candidate";

export const codes = {
  above_owner_threshold: { effect: "owner", label: "Above your threshold", when: "It reaches `ownerMinUsd`" },
  payee_reported: {
    effect: "owner",
    label: "Reported payee",
    when: "The payee was reported within 30 days, or once overcharged",
    alarming: true,
  },
  repeat_of_unknown: {
    effect: "owner",
    label: "Repeats an unconfirmed payment",
    when: "It repeats a payment whose outcome is unknown",
    alarming: true,
    forAgent: "This repeats another payment, which may already have been paid.",
  },
} satisfies CodeTable;

const ownerThreshold: Rule = (input) => {
  const { ownerMicros } = input.rules;
  if (ownerMicros === undefined || input.candidate.amountMicros < ownerMicros || isGranted(input)) return [];
  return [
    { code: "above_owner_threshold", reason: `The owner decides every payment from ${formatUsd(ownerMicros)} up.` },
  ];
};

const reportedPayee: Rule = ({ candidate: { payee }, facts: { trust }, now }) => {
  if (trust.overchargedAt !== undefined) {
    return [{ code: "payee_reported", reason: `${payee.group} once charged more than was approved.` }];
  }
  if (!stillCounts(trust.reportedAt, now)) return [];
  return [{ code: "payee_reported", reason: `The owner reported a problem with ${payee.group} in the last 30 days.` }];
};

/** Without a URL, only the amount tells two requests apart. */
function requestOf(intent: Intent): string {
  const { url, method, invoice, amountUsd } = intent;
  return canonicalJson({ method, body: bodyKeyOf(intent), invoice, target: url ?? amountUsd });
}

const repeatOfUnknown: Rule = ({ candidate, rules, facts }) => {
  const { intent, amountMicros } = candidate;
  const amountTells = repeatIsSuspect(candidate, rules, amountMicros);
  const earlier = facts.unconfirmed.find(
    (other) =>
      requestOf(other.intent) === requestOf(intent) || (amountTells && other.intent.amountUsd === intent.amountUsd),
  );
  if (!earlier) return [];
  const reason = `This repeats ${earlier.id}, which may already have been paid.`;
  return [{ code: "repeat_of_unknown", reason, evidence: { paymentId: earlier.id } }];
};

/** What only the owner can pass. Like the hard rules, these are read again before paying. */
export const checks: Rule[] = [ownerThreshold, reportedPayee, repeatOfUnknown];
