import { type Micros, usd } from "@/lib/core/money/usd";
import { type Period, type Span, spanOf } from "@/lib/core/time";
import { foldAgentId, sameAgent } from "./agent-id";
import type { Candidate } from "./candidate";
import type { Budget, Policy } from "./policy";
import type { Rules } from "./rules";

/** A kind of spend that a limit can watch. */
export type Target = "purchases" | "invoices" | "unlisted" | "small_change" | `payee:${string}` | `mandate:${string}`;

/** The payments that one running total adds up: those reserved in the span, by the agent ("" for all), on the target. */
export interface Scope extends Span {
  agent: string;
  target: Target;
}

export interface Total {
  micros: Micros;
  count: number;
}

export interface Limit {
  code: "over_allowance" | "over_budget" | "over_budget_ask" | "outside_mandate";
  /** As in "more than is left of …". */
  label: string;
  scope: Scope;
  maxMicros?: Micros;
  maxCount?: number;
}

export interface Mandate {
  id: string;
  agentId: string;
  task: string;
  maxMicros: Micros;
  payees: string[] | null;
  expiresAt: number;
  revokedAt: number | null;
}

const RESET_PERIOD: Record<Policy["resetPeriod"], Period> = {
  never: "ever",
  daily: "day",
  weekly: "week",
  monthly: "month",
};
const EVERY: Record<Budget["per"], string> = { hour: "hourly", day: "daily", week: "weekly", month: "monthly" };

/** Every target that a payment counts toward. */
export function targetsOf({ kind, payee, intent }: Candidate, listed: boolean): Target[] {
  const targets: Target[] = payee.coveredBy.map((name) => `payee:${name}` as const);
  if (intent.mandateId) targets.push(`mandate:${intent.mandateId}`);
  if (kind === "invoice") return [...targets, "invoices"];
  return listed ? [...targets, "purchases"] : [...targets, "purchases", "unlisted"];
}

export function allowanceLimit(rules: Rules, kind: Candidate["kind"], at: number): Limit & { maxMicros: Micros } {
  const span = spanOf(RESET_PERIOD[rules.policy.resetPeriod], at);
  const [label, target, maxMicros] =
    kind === "invoice"
      ? (["the allowance for invoices", "invoices", rules.invoiceAllowanceMicros] as const)
      : (["the allowance", "purchases", rules.allowanceMicros] as const);
  return { code: "over_allowance", label, scope: { agent: "", target, ...span }, maxMicros };
}

/** Today's small change to payees that are not known. */
export function smallChangeScope(at: number): Scope {
  return { agent: "", target: "small_change", ...spanOf("day", at) };
}

/** Today's spend on a payee, which the owner's daily grant is held to. */
export function grantScope({ payee }: Candidate, at: number): Scope {
  return { agent: "", target: `payee:${payee.group}`, ...spanOf("day", at) };
}

export function mandateLimit({ id, maxMicros }: Mandate): Limit {
  const scope: Scope = { agent: "", target: `mandate:${id}`, ...spanOf("ever", 0) };
  return { code: "outside_mandate", label: `mandate ${id}`, scope, maxMicros };
}

export function budgetCoversAgent({ agent }: Budget, agentId: string): boolean {
  return agent === undefined || agent === "*" || sameAgent(agent, agentId);
}

function targetFor(payee: string | undefined): Target {
  return payee === undefined ? "purchases" : payee === "unlisted" ? payee : `payee:${payee}`;
}

/** `payee` is the budget's own, or for "*" the one payee whose share is meant. */
export function budgetLimit(budget: Budget, agentId: string, payee: string | undefined, at: number): Limit {
  const agent = budget.agent === undefined ? "" : agentId;
  const purpose = payee === undefined ? "" : ` for ${payee === "unlisted" ? "unlisted payees" : payee}`;
  return {
    code: budget.whenOver === "ask" ? "over_budget_ask" : "over_budget",
    label: `${agent ? `${agent}'s` : "the"} ${EVERY[budget.per]} budget${purpose}`,
    scope: { agent: foldAgentId(agent), target: targetFor(payee), ...spanOf(budget.per, at) },
    maxMicros: budget.maxUsd === undefined ? undefined : usd(budget.maxUsd),
    maxCount: budget.maxCount,
  };
}

/** The limits on a payment reserved at `at`, the allowance first. An invoice meets only budgets that name its payee. */
export function limitsOn(
  candidate: Candidate,
  rules: Rules,
  listed: boolean,
  mandate: Mandate | undefined,
  at: number,
): Limit[] {
  const { intent, payee, kind } = candidate;
  const targets = targetsOf(candidate, listed);
  const payeeIn = (budget: Budget): string | undefined => (budget.payee === "*" ? payee.group : budget.payee);
  const budgets = rules.policy.budgets
    .filter((budget) => targets.includes(targetFor(payeeIn(budget))) && !(kind === "invoice" && budget.payee === "*"))
    .filter((budget) => budgetCoversAgent(budget, intent.agentId))
    .map((budget) => budgetLimit(budget, intent.agentId, payeeIn(budget), at));
  return [allowanceLimit(rules, kind, at), ...budgets, ...(mandate ? [mandateLimit(mandate)] : [])];
}
