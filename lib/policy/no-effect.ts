import { sameAgent } from "@/lib/ladder/agent-id";
import type { KnownPayees } from "@/lib/ladder/known-payees";
import { knownPayeeOf, type Policy } from "@/lib/ladder/policy";
import { deniedBy } from "@/lib/ladder/rules";
import { payeeOf } from "@/lib/screening/payee";
import { type Edit, scopeOf } from "./edits";
import { sameScope } from "./rules";
import { SETTINGS } from "./settings";

function stillCovered(payee: string, entry: string | undefined): string | undefined {
  return entry && `${payee} is covered by the entry for ${entry}, which would still apply.`;
}

function deniedThroughParent(payee: string, list: string[]): string | undefined {
  return stillCovered(payee, deniedBy(new Set(list.filter((entry) => entry !== payee)), payee));
}

function stillBlocked(payee: string, { denyList, agents }: Policy): string | undefined {
  const [agent] = Object.entries(agents).find(([, rules]) => rules.denyList.includes(payee)) ?? [];
  if (agent === undefined || denyList.includes(payee)) return deniedThroughParent(payee, denyList);
  return `${payee} is blocked only on ${agent}'s own list. Say "Unblock ${payee} for ${agent}".`;
}

function stillBlockedFor(agent: string, payee: string, { denyList, agents }: Policy): string | undefined {
  const own = Object.entries(agents).flatMap(([id, rules]) => (sameAgent(id, agent) ? rules.denyList : []));
  if (!deniedBy(new Set(denyList), payee)) return deniedThroughParent(payee, own);
  return `${payee} is on the deny list that all agents share, and that list has no exceptions.`;
}

function stillTrusted(payee: string, { knownPayees }: Policy, approved: KnownPayees | undefined): string | undefined {
  if (approved?.entryFor(payeeOf(payee))) {
    return `${payee} is known because you approved a payment to it, which no rule undoes. Choose "Stop trusting" on its page under Payees, or block it.`;
  }
  const listed = new Set(knownPayees.map((entry) => knownPayeeOf(entry).payee));
  const parent = payeeOf(payee).coveredBy.find((name, place) => place > 0 && listed.has(name));
  return stillCovered(payee, parent);
}

function missedBudget(edit: Extract<Edit, { kind: "budget" }>, { budgets }: Policy): string | undefined {
  if (edit.maxUsd !== null || edit.maxCount !== null || budgets.length === 0) return undefined;

  if (budgets.some((budget) => sameScope(budget, scopeOf(edit)))) return undefined;
  return "No budget has just that agent, payee and period. Name them, or remove it under Rules in force.";
}

function overruledApprovals(
  { fromUsd, count }: Extract<Edit, { kind: "approvals" }>,
  { approvals = [] }: Policy,
): string | undefined {
  const lower = approvals.find((rule) => rule.fromUsd < fromUsd && rule.count >= (count ?? 0));
  if (!lower || approvals.some((rule) => rule.fromUsd === fromUsd)) return undefined;
  return `The rule for payments from $${lower.fromUsd} would still apply. Change it in the form, or remove it under Rules in force.`;
}

/** Why an edit would pass the schema and still not do what the owner asks. */
export function whyNoEffect(edit: Edit, policy: Policy, approved?: KnownPayees): string | undefined {
  if (edit.kind === "set" && edit.value === null && !edit.setting.startsWith("autoPause.")) {
    const { label, optional } = SETTINGS[edit.setting];
    if (!optional) return `The ${label.toLowerCase()} cannot be removed. Give it a value.`;
  }
  if (edit.kind === "agent_mandate" && !edit.required && edit.agent !== "*" && policy.requireMandate)
    return "Every agent needs a mandate, and that rule has no exceptions. Remove it under Rules in force.";
  if (edit.kind === "approvals") return overruledApprovals(edit, policy);
  if (edit.kind === "budget") return missedBudget(edit, policy);
  if (edit.kind === "agent_payee" && !edit.denied) return stillBlockedFor(edit.agent, edit.payee, policy);
  if (edit.kind !== "payee") return undefined;
  if (edit.action === "unblock") return stillBlocked(edit.payee, policy);
  return edit.action === "untrust" ? stillTrusted(edit.payee, policy, approved) : undefined;
}
