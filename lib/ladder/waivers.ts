import { formatUsd } from "@/lib/core/money/usd";
import { isListed, type RuleInput } from "./facts";

/** Why a payment needs no check, whatever its size or its payee's newness. No waiver lifts a serious flag. */
export type Waiver = "small_change" | "grant";

export function isGranted({ candidate, facts }: RuleInput): boolean {
  const { dailyGrantMicros } = facts.trust;
  if (candidate.kind !== "purchase" || dailyGrantMicros === undefined) return false;
  return (facts.usedToday?.payee ?? 0) + candidate.amountMicros <= dailyGrantMicros;
}

function isSmallChange({ candidate, rules, facts }: RuleInput): boolean {
  const { kind, amountMicros } = candidate;
  if (kind !== "purchase" || !rules.smallChange || amountMicros >= rules.smallChange.underMicros) return false;
  if (isListed(candidate, rules, facts.approved)) return true;
  return (facts.usedToday?.smallChange ?? 0) + amountMicros <= rules.smallChange.perDayMicros;
}

export function waiverFor(input: RuleInput): Waiver | undefined {
  if (isGranted(input)) return "grant";
  return isSmallChange(input) ? "small_change" : undefined;
}

export function describeWaiver(waiver: Waiver, { candidate, rules, facts }: RuleInput): string {
  const amount = formatUsd(candidate.amountMicros);
  return waiver === "grant"
    ? `${amount} is within the ${formatUsd(facts.trust.dailyGrantMicros ?? 0)} a day that the owner granted this payee, so it needs no check.`
    : `${amount} is small change, under ${formatUsd(rules.smallChange?.underMicros ?? 0)}, so it needs no check.`;
}
