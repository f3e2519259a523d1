import { formatUsd, type Micros, toUsd, usd } from "@/lib/core/money/usd";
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

/** The evidence of `needs_quorum`. */
export interface QuorumAsked {
  count: number;
  /** For a payment under the line: the day's sum of such parts that it was asked about, itself included. */
  partsUsd?: number;
}

/**
 * Today's payments to the payee that this many people did not approve whole, this one included, and the largest such sum
 * that they did approve. Neither depends on the line, which one owner may lower. A payment that still waits is left out,
 * or it could carry the sum over and then be cancelled.
 */
function partsToday({ candidate, facts }: RuleInput, count: number): { sum: Micros; approved: Micros } {
  let [sum, approved] = [(facts.usedToday?.payee ?? 0) + candidate.amountMicros, 0];
  for (const { micros, isSent, quorum } of facts.askedToday ?? []) {
    if (isSent && quorum?.count === count && quorum.partsUsd !== undefined)
      approved = Math.max(approved, usd(quorum.partsUsd));
    else if (!isSent || (quorum?.count ?? 0) >= count) sum -= micros;
  }
  return { sum, approved };
}

/** Whether the payment reaches the line, alone or as a part of a sum that is past a multiple of it yet to be approved. */
function reaches(input: RuleInput, { fromUsd, count }: ApprovalRule): boolean {
  const line = usd(fromUsd);
  if (input.candidate.amountMicros >= line) return true;
  const { sum, approved } = partsToday(input, count);
  return Math.floor(sum / line) > Math.floor(approved / line);
}

export function approvalRuleFor(input: RuleInput): ApprovalRule | undefined {
  return strictest((input.rules.policy.approvals ?? []).filter((rule) => reaches(input, rule)));
}

/** No grant, mandate or record of the payee lifts this. */
const quorum: Rule = (input) => {
  const rule = approvalRuleFor(input);
  if (!rule) return [];
  const { fromUsd, count } = rule;
  const { amountMicros, payee } = input.candidate;
  const sum = amountMicros < usd(fromUsd) ? partsToday(input, count).sum : undefined;
  const [line, people] = [formatUsd(usd(fromUsd)), peopleIn(count)];
  const reason =
    sum === undefined
      ? `From ${line} up, ${people} must approve.`
      : `With this one, today's smaller payments to ${payee.group} add up to ${formatUsd(sum)}. For each ${line}, ${people} must approve.`;
  const evidence = { count, ...(sum !== undefined && { partsUsd: toUsd(sum) }) } satisfies QuorumAsked;
  return [{ code: "needs_quorum", reason, evidence }];
};

/** What the rules last asked for, among the steps of a payment. */
export function quorumAskedIn(steps: { detail?: Record<string, unknown> }[]): QuorumAsked | undefined {
  return steps.findLast(({ detail }) => detail?.needs_quorum)?.detail?.needs_quorum as QuorumAsked | undefined;
}

export const checks: Rule[] = [quorum];
