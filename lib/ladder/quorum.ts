import { formatUsd, type Micros, usd } from "@/lib/core/money/usd";
import type { CodeTable } from "./codes";
import type { Rule, RuleInput } from "./facts";
import type { ApprovalRule, Policy } from "./policy";

type Approvals = Pick<Policy, "approvals">;

export const codes = {
  needs_quorum: {
    effect: "owner",
    label: "Needs approvals",
    when: "It reaches a line in `approvals`",
    forAgent: "The policy asks for people to approve this payment.",
  },
} satisfies CodeTable;

export const peopleIn = (count: number): string => (count === 1 ? "1 person" : `${count} people`);

function strictest(rules: ApprovalRule[]): ApprovalRule | undefined {
  return rules.toSorted((a, b) => b.count - a.count || a.fromUsd - b.fromUsd)[0];
}

/** How many people a single payment of this size needs. */
export function countFor({ approvals = [] }: Approvals, micros: Micros): number {
  return strictest(approvals.filter(({ fromUsd }) => micros >= usd(fromUsd)))?.count ?? 0;
}

/** The quorums that some payment would no longer meet. One person is no quorum. */
export function weakenedBy(before: Approvals, after: Approvals): ApprovalRule[] {
  return (before.approvals ?? []).filter(({ fromUsd, count }) => count > 1 && countFor(after, usd(fromUsd)) < count);
}

/**
 * Whether the payment reaches the line, alone or as the part that takes the day's smaller payments to its payee past
 * another multiple of it. One that still waits is left out, or it could carry the sum over and then be cancelled.
 */
function reaches({ candidate: { amountMicros }, facts }: RuleInput, line: Micros): boolean {
  if (amountMicros >= line) return true;
  const noParts = (facts.askedToday ?? []).filter(({ micros, isSent }) => !isSent || micros >= line);
  const parts = noParts.reduce((sum, { micros }) => sum - micros, facts.usedToday?.payee ?? 0);
  return (parts % line) + amountMicros >= line;
}

export function approvalRuleFor(input: RuleInput): ApprovalRule | undefined {
  return strictest((input.rules.policy.approvals ?? []).filter(({ fromUsd }) => reaches(input, usd(fromUsd))));
}

/** No grant, mandate or record of the payee lifts this. */
const quorum: Rule = (input) => {
  const rule = approvalRuleFor(input);
  if (!rule) return [];
  const [line, people] = [formatUsd(usd(rule.fromUsd)), peopleIn(rule.count)];
  const reason =
    input.candidate.amountMicros >= usd(rule.fromUsd)
      ? `From ${line} up, ${people} must approve.`
      : `With this one, today's smaller payments to ${input.candidate.payee.group} add up to ${line}, so ${people} must approve.`;
  return [{ code: "needs_quorum", reason, evidence: { count: rule.count } }];
};

export const checks: Rule[] = [quorum];
