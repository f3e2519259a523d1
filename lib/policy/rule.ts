import type { Policy } from "@/lib/ladder/policy";
import type { Sense } from "./settings";

export type RuleGroup = "Limits" | "Payees" | "Agents" | "Budgets" | "Payouts";

/** One thing that a policy says. The diff, the owner's sentences and "Rules in force" all go by `key`. */
export interface Rule {
  key: string;
  group: RuleGroup;
  label: string;
  text: string;
  value: number | string | string[];
  sense: Sense;
  /** The known payee that this rule only refines. */
  refines?: string;
  /** Takes the rule out of a copy of the policy. Absent when there is nothing to fall back to. */
  remove?: (draft: Policy) => void;
}
