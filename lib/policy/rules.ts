import { plural } from "@/lib/core/text";
import { formatUsd, usd } from "@/lib/core/money/usd";
import { foldAgentId, sameAgent } from "@/lib/ladder/agent-id";
import type { PayoutPolicy } from "@/lib/ladder/payout-policy";
import {
  type AgentRules,
  type ApprovalRule,
  type Budget,
  type KnownPayee,
  knownPayeeOf,
  parsePolicy,
  type Policy,
} from "@/lib/ladder/policy";
import { peopleIn } from "@/lib/ladder/quorum";
import {
  readSetting,
  type Sense,
  type Setting,
  SETTING_PATHS,
  type SettingPath,
  SETTINGS,
  writeSetting,
} from "./settings";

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

/** The days on which the allowance starts over. A month can begin in mid-week, so monthly is not within weekly. */
const RESET_DAYS: Record<Policy["resetPeriod"], string[]> = {
  never: [],
  monthly: ["the 1st"],
  weekly: ["Monday"],
  daily: ["the 1st", "Monday", "any other"],
};
const DEFAULTS = parsePolicy({ allowanceUsd: 0, perPaymentCapUsd: 0 });
const REQUIRED: SettingPath[] = ["allowanceUsd", "perPaymentCapUsd"];

export function keyOf(...parts: string[]): string {
  return parts.map((part) => part.replaceAll("%", "%25").replaceAll("/", "%2F")).join("/");
}

function formatSetting(unit: Setting["unit"], value: number): string {
  if (unit === "usd") return formatUsd(usd(value));
  if (unit === "minutes") return plural(value, "minute");
  return unit === "factor" ? `${value}×` : String(value);
}

function settingRules(policy: Policy): Rule[] {
  return SETTING_PATHS.flatMap((path): Rule[] => {
    const value = readSetting(policy, path);
    if (value === null) return [];
    const { label, unit, sense } = SETTINGS[path];
    const fallback = readSetting(DEFAULTS, path);
    const removable = !REQUIRED.includes(path) && value !== fallback;
    const group = path.startsWith("payouts.") ? "Payouts" : "Limits";
    const remove = removable ? (draft: Policy) => writeSetting(draft, path, fallback) : undefined;
    return [{ key: path, group, label, text: formatSetting(unit, value), value, sense, remove }];
  });
}

function resetRule({ resetPeriod }: Policy): Rule {
  const remove = resetPeriod === "never" ? undefined : (draft: Policy) => void (draft.resetPeriod = "never");
  return {
    key: "resetPeriod",
    group: "Limits",
    label: "Allowance resets",
    text: resetPeriod,
    value: RESET_DAYS[resetPeriod],
    sense: "unsure",
    remove,
  };
}

/** A rule that is either there or not, and is stricter when it is. */
function restriction(group: RuleGroup, path: string[], label: string, text: string, remove: Rule["remove"]): Rule {
  return { key: keyOf(...path), group, label, text, value: text, sense: "restriction", remove };
}

const MANDATE_REQUIRED = restriction("Agents", ["requireMandate"], "Every agent: mandate", "required", (draft) => {
  draft.requireMandate = undefined;
});

const HALTS_ON_UNEXPLAINED = restriction(
  "Limits",
  ["onUnexplainedTransfer"],
  "Money leaving without a receipt",
  "halts Tripwire",
  (draft) => {
    draft.onUnexplainedTransfer = undefined;
  },
);

function approvalRule({ fromUsd, count }: ApprovalRule): Rule {
  const remove = (draft: Policy): void => setApprovals(draft, fromUsd, null);
  const said = {
    label: `Payments from ${formatUsd(usd(fromUsd))}`,
    text: `${peopleIn(count)} must approve`,
    value: count,
  };
  return { key: keyOf("approvals", String(fromUsd)), group: "Limits", ...said, sense: "floor", remove };
}

/** With no count, the rule for that amount is removed. */
export function setApprovals(draft: Policy, fromUsd: number, count: number | null): void {
  const others = (draft.approvals ?? []).filter((rule) => rule.fromUsd !== fromUsd);
  const rules = count === null ? others : [...others, { fromUsd, count }];
  draft.approvals = rules.length > 0 ? rules : undefined;
}

function deniedPurchaseRule(kind: string): Rule {
  return restriction("Agents", ["deniedPurchases", kind], `Buying ${kind}`, "blocked", (draft) => {
    draft.deniedPurchases = draft.deniedPurchases?.filter((other) => other !== kind);
  });
}

export function refinePayee(draft: Policy, payee: string, details: Partial<KnownPayee>): void {
  draft.knownPayees = draft.knownPayees.map((entry) =>
    knownPayeeOf(entry).payee === payee ? { ...knownPayeeOf(entry), ...details } : entry,
  );
}

function knownPayeeRules({ payee, name, metered, payTo }: KnownPayee): Rule[] {
  const detail = (field: keyof KnownPayee, label: string, value: string | string[], sense: Sense): Rule => ({
    key: keyOf("knownPayees", payee, field),
    group: "Payees",
    label: `${payee}: ${label}`,
    text: [value].flat().join(", "),
    value,
    sense,
    refines: payee,
    remove: (draft) => refinePayee(draft, payee, { [field]: undefined }),
  });
  const remove = (draft: Policy): void => {
    draft.knownPayees = draft.knownPayees.filter((entry) => knownPayeeOf(entry).payee !== payee);
  };
  return [
    {
      key: keyOf("knownPayees", payee),
      group: "Payees",
      label: payee,
      text: "trusted",
      value: payee,
      sense: "grant",
      remove,
    },
    ...(name ? [detail("name", "name", name, "neutral")] : []),
    ...(metered ? [detail("metered", "repeated charges", "expected", "grant")] : []),
    ...(payTo ? [detail("payTo", "wallets", payTo, "unsure")] : []),
  ];
}

function deniedRule(payee: string): Rule {
  return restriction("Payees", ["denyList", payee], payee, "blocked", (draft) => {
    draft.denyList = draft.denyList.filter((entry) => entry !== payee);
  });
}

export function refineAgent(draft: Policy, agent: string, change: (rules: AgentRules) => Partial<AgentRules>): void {
  const listed = Object.hasOwn(draft.agents, agent) ? draft.agents[agent] : undefined;
  const rules = listed ?? { denyList: [], allowedPurchases: [], requireMandate: false };
  draft.agents = { ...draft.agents, [agent]: { ...rules, ...change(rules) } };
}

function agentRules(agent: string, rules: AgentRules): Rule[] {
  const found: Rule[] = [];
  const add = (
    path: string[],
    rule: Pick<Rule, "label" | "text" | "value" | "sense">,
    without: (rules: AgentRules) => Partial<AgentRules>,
  ): void => {
    const remove = (draft: Policy): void => refineAgent(draft, agent, without);
    const key = keyOf("agents", foldAgentId(agent), ...path);
    found.push({ ...rule, key, group: "Agents", label: `${agent}: ${rule.label}`, remove });
  };
  const { perPaymentCapUsd: cap, allowedPurchases: keywords } = rules;
  if (typeof cap === "number") {
    const rule = { label: "per-payment cap", text: formatUsd(usd(cap)), value: cap, sense: "ceiling" } as const;
    add(["perPaymentCapUsd"], rule, () => ({ perPaymentCapUsd: undefined }));
  }
  if (keywords.length > 0) {
    const rule = { label: "may only buy", text: keywords.join(", "), value: keywords, sense: "only" } as const;
    add(["allowedPurchases"], rule, () => ({ allowedPurchases: [] }));
  }
  if (rules.task !== undefined) {
    const rule = { label: "task", text: rules.task, value: [rules.task], sense: "only" as const };
    add(["task"], rule, () => ({ task: undefined }));
  }
  if (rules.requireMandate) {
    const rule = { label: "mandate", text: "required", value: "required", sense: "restriction" } as const;
    add(["requireMandate"], rule, () => ({ requireMandate: false }));
  }
  for (const payee of rules.denyList) {
    const rule = { label: payee, text: "blocked", value: payee, sense: "restriction" } as const;
    add(["denyList", payee], rule, ({ denyList }) => ({ denyList: denyList.filter((entry) => entry !== payee) }));
  }
  return found;
}

function floorRule(currency: string, amount: number): Rule {
  return {
    key: `payouts.reserveFloors.${currency}`,
    group: "Payouts",
    label: `${currency} reserve floor`,
    text: `${amount.toLocaleString("en-US", { maximumFractionDigits: 3 })} ${currency}`,
    value: amount,
    sense: "floor",
    remove: (draft) => void Reflect.deleteProperty(draft.payouts.reserveFloors, currency),
  };
}

const SHARED_CHARGES: Rule = {
  key: "payouts.swiftCharges",
  group: "Payouts",
  label: "SWIFT charges",
  text: "shared with the supplier",
  value: "SHARED",
  sense: "neutral",
  remove: (draft) => void delete draft.payouts.swiftCharges,
};

/** The `payouts` values that are not plain settings. */
function payoutRules({ reserveFloors, fundingSources, swiftCharges }: PayoutPolicy): Rule[] {
  const text = fundingSources.join(", ") || "none";
  return [
    ...Object.entries(reserveFloors).map(([currency, amount]) => floorRule(currency, amount)),
    ...(swiftCharges === "SHARED" ? [SHARED_CHARGES] : []),
    {
      key: "payouts.fundingSources",
      group: "Payouts",
      label: "Funding sources",
      text,
      value: fundingSources,
      sense: "only",
    },
  ];
}

export const asks = ({ whenOver }: Budget): boolean => whenOver === "ask";

export function sameScope(a: Budget, b: Budget): boolean {
  return sameAgent(a.agent ?? "", b.agent ?? "") && a.payee === b.payee && a.per === b.per;
}

function budgetLabel({ agent, payee }: Budget): string {
  const who = agent === undefined ? "All agents together" : agent === "*" ? "Each agent" : agent;
  if (payee === undefined) return who;
  return `${who}, to ${payee === "*" ? "each payee" : payee === "unlisted" ? "all unlisted payees together" : payee}`;
}

/** A scope that is given twice is bound by its lower limit. */
function budgetRules(budget: Budget, all: Budget[]): Rule[] {
  const { agent = "", payee = "", per } = budget;
  const isLike = (other: Budget): boolean => sameScope(other, budget) && asks(other) === asks(budget);
  return (["maxUsd", "maxCount"] as const).flatMap((limit): Rule[] => {
    if (budget[limit] === undefined) return [];
    const value = Math.min(...all.filter(isLike).map((other) => other[limit] ?? Infinity));
    const amount = limit === "maxUsd" ? formatUsd(usd(value)) : plural(value, "payment");
    const remove = (draft: Policy): void => {
      draft.budgets = draft.budgets
        .map((other) => (isLike(other) ? { ...other, [limit]: undefined } : other))
        .filter(({ maxUsd, maxCount }) => maxUsd !== undefined || maxCount !== undefined);
    };
    const key = keyOf("budgets", foldAgentId(agent), payee, per, limit, ...(asks(budget) ? ["ask"] : []));
    const text = `${amount} per ${per}${asks(budget) ? ", then ask" : ""}`;
    return [{ key, group: "Budgets", label: budgetLabel(budget), text, value, sense: "ceiling", remove }];
  });
}

/** Two entries for one payee are read as one, the later over the earlier, as tier 0 reads them. */
export function mergedPayees({ knownPayees }: Policy): KnownPayee[] {
  const merged = new Map<string, KnownPayee>();
  for (const entry of knownPayees.map(knownPayeeOf)) merged.set(entry.payee, { ...merged.get(entry.payee), ...entry });
  return [...merged.values()];
}

/** Everything that a policy says, by key. */
export function rulesOf(policy: Policy): Map<string, Rule> {
  const agents = new Map(Object.entries(policy.agents).map((entry) => [foldAgentId(entry[0]), entry]));
  const rules = [
    ...settingRules(policy),
    resetRule(policy),
    ...(policy.approvals ?? []).map(approvalRule),
    ...(policy.onUnexplainedTransfer === "halt" ? [HALTS_ON_UNEXPLAINED] : []),
    ...(policy.requireMandate ? [MANDATE_REQUIRED] : []),
    ...(policy.deniedPurchases ?? []).map(deniedPurchaseRule),
    ...mergedPayees(policy).flatMap(knownPayeeRules),
    ...policy.denyList.map(deniedRule),
    ...[...agents.values()].flatMap(([agent, its]) => agentRules(agent, its)),
    ...policy.budgets.flatMap((budget) => budgetRules(budget, policy.budgets)),
    ...payoutRules(policy.payouts),
  ];
  return new Map(rules.map((rule) => [rule.key, rule]));
}
