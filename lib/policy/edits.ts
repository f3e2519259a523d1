import { z } from "zod";
import { BUDGET_PERIODS, type Budget, knownPayeeOf, type Policy, RESET_PERIODS } from "@/lib/ladder/policy";
import { payeeOf } from "@/lib/screening/payee";
import { asks, refineAgent, refinePayee, sameScope, setApprovals } from "./rules";
import { SETTING_PATHS, writeSetting } from "./settings";

export const PAYEE_ACTIONS = ["trust", "untrust", "block", "unblock", "meter", "unmeter"] as const;
const amount = z.number().nullable();

/** All that a compiler can ask for. Every field is required and has no range, as a model's strict schema demands. */
export const editSchema = z.union([
  z.strictObject({ kind: z.literal("set"), setting: z.enum(SETTING_PATHS), value: amount }),
  z.strictObject({ kind: z.literal("reset_period"), period: z.enum(RESET_PERIODS) }),
  z.strictObject({ kind: z.literal("payee"), action: z.enum(PAYEE_ACTIONS), payee: z.string() }),
  z.strictObject({ kind: z.literal("agent_cap"), agent: z.string(), maxUsd: amount }),
  z.strictObject({ kind: z.literal("agent_payee"), agent: z.string(), payee: z.string(), denied: z.boolean() }),
  z.strictObject({ kind: z.literal("agent_purchases"), agent: z.string(), keywords: z.array(z.string()) }),
  z.strictObject({ kind: z.literal("agent_mandate"), agent: z.string(), required: z.boolean() }),
  z.strictObject({ kind: z.literal("denied_purchases"), keywords: z.array(z.string()), denied: z.boolean() }),
  z.strictObject({ kind: z.literal("ask_new_payees") }),
  z.strictObject({ kind: z.literal("approvals"), fromUsd: z.number(), count: amount }),
  z.strictObject({ kind: z.literal("unexplained_transfer"), halts: z.boolean() }),
  z.strictObject({
    kind: z.literal("asking_budget"),
    agent: z.string().nullable(),
    payee: z.string().nullable(),
    per: z.enum(BUDGET_PERIODS),
    maxUsd: z.number(),
  }),
  z.strictObject({
    kind: z.literal("budget"),
    agent: z.string().nullable(),
    payee: z.string().nullable(),
    per: z.enum(BUDGET_PERIODS),
    maxUsd: amount,
    maxCount: amount,
  }),
]);

export type Edit = z.output<typeof editSchema>;
export type PayeeAction = (typeof PAYEE_ACTIONS)[number];

function withEntry(list: string[], entry: string, present: boolean): string[] {
  if (!present) return list.filter((other) => other !== entry);
  return list.includes(entry) ? list : [...list, entry];
}

function editPayee(draft: Policy, action: PayeeAction, payee: string): void {
  const listed = draft.knownPayees.some((entry) => knownPayeeOf(entry).payee === payee);
  if ((action === "trust" || action === "meter") && !listed) draft.knownPayees.push(payee);
  if (action === "meter" || action === "unmeter")
    refinePayee(draft, payee, { metered: action === "meter" || undefined });
  if (action === "block" || action === "unblock") draft.denyList = withEntry(draft.denyList, payee, action === "block");
  if (action === "block" || action === "untrust") {
    draft.knownPayees = draft.knownPayees.filter(
      (entry) => !payeeOf(knownPayeeOf(entry).payee).coveredBy.includes(payee),
    );
  }
}

export function scopeOf({ agent, payee, per }: Extract<Edit, { per: unknown }>): Budget {
  return { agent: agent ?? undefined, payee: payee ?? undefined, per };
}

/** With neither limit, the budget is removed. With one, the other stays as it was. A limit blocks, so it leaves a budget that asks alone. */
function editBudget(draft: Policy, edit: Extract<Edit, { kind: "budget" }>): void {
  const scope = scopeOf(edit);
  const limits = {
    ...(edit.maxUsd === null ? {} : { maxUsd: edit.maxUsd }),
    ...(edit.maxCount === null ? {} : { maxCount: edit.maxCount }),
  };
  const isEdited = (budget: Budget): boolean => sameScope(budget, scope) && !asks(budget);
  if (Object.keys(limits).length === 0) draft.budgets = draft.budgets.filter((budget) => !sameScope(budget, scope));
  else if (!draft.budgets.some(isEdited)) draft.budgets.push({ ...scope, ...limits });
  else draft.budgets = draft.budgets.map((budget) => (isEdited(budget) ? { ...budget, ...limits } : budget));
}

/** A budget of nothing for unlisted payees. An approval makes the payee known, so each is asked about once. */
const NEW_PAYEES_ASK: Budget = { payee: "unlisted", per: "day", maxUsd: 0 };

function askPast(draft: Policy, budget: Budget): void {
  const isEdited = (other: Budget): boolean => sameScope(other, budget) && asks(other);
  if (!draft.budgets.some(isEdited)) draft.budgets.push({ ...budget, whenOver: "ask" });
  else draft.budgets = draft.budgets.map((other) => (isEdited(other) ? { ...other, maxUsd: budget.maxUsd } : other));
}

/** Expects real agents and canonical payees. The result still has to pass the policy's schema. */
export function applyEdit(draft: Policy, edit: Edit): void {
  switch (edit.kind) {
    case "set":
      return writeSetting(draft, edit.setting, edit.value);
    case "reset_period":
      return void (draft.resetPeriod = edit.period);
    case "payee":
      return editPayee(draft, edit.action, edit.payee);
    case "agent_cap":
      return refineAgent(draft, edit.agent, () => ({ perPaymentCapUsd: edit.maxUsd ?? undefined }));
    case "agent_payee":
      return refineAgent(draft, edit.agent, ({ denyList }) => ({
        denyList: withEntry(denyList, edit.payee, edit.denied),
      }));
    case "agent_purchases":
      return refineAgent(draft, edit.agent, () => ({ allowedPurchases: edit.keywords }));
    case "agent_mandate":
      if (edit.agent === "*") return void (draft.requireMandate = edit.required || undefined);
      return refineAgent(draft, edit.agent, () => ({ requireMandate: edit.required }));
    case "denied_purchases":
      draft.deniedPurchases = edit.keywords.reduce(
        (kinds, kind) => withEntry(kinds, kind, edit.denied),
        draft.deniedPurchases ?? [],
      );
      return;
    case "approvals":
      return setApprovals(draft, edit.fromUsd, edit.count);
    case "unexplained_transfer":
      return void (draft.onUnexplainedTransfer = edit.halts ? "halt" : undefined);
    case "ask_new_payees":
      return askPast(draft, NEW_PAYEES_ASK);
    case "asking_budget":
      return askPast(draft, { ...scopeOf(edit), maxUsd: edit.maxUsd });
    case "budget":
      return editBudget(draft, edit);
  }
}

/** What an edit wants to be true, as [subject, value]. Two values for one subject contradict each other. */
export function claimsOf(edit: Edit): [string, unknown][] {
  switch (edit.kind) {
    case "set":
      return [[edit.setting, edit.value]];
    case "reset_period":
      return [[edit.kind, edit.period]];
    case "payee": {
      const facts = {
        trust: { trusted: true },
        untrust: { trusted: false },
        block: { blocked: true, trusted: false },
        unblock: { blocked: false },
        meter: { metered: true, trusted: true },
        unmeter: { metered: false },
      }[edit.action];
      return Object.entries(facts).map(([fact, value]) => [`${fact} ${edit.payee}`, value]);
    }
    case "agent_cap":
      return [[`cap ${edit.agent}`, edit.maxUsd]];
    case "agent_payee":
      return [[`denies ${edit.agent} ${edit.payee}`, edit.denied]];
    case "agent_purchases":
      return [[`buys ${edit.agent}`, edit.keywords.join("\n")]];
    case "agent_mandate":
      return [[`mandate ${edit.agent}`, edit.required]];
    case "denied_purchases":
      return edit.keywords.map((kind) => [`buying ${kind.toLowerCase()}`, edit.denied]);
    case "approvals":
      return [[`approvals ${edit.fromUsd}`, edit.count]];
    case "unexplained_transfer":
      return [[edit.kind, edit.halts]];
    case "ask_new_payees":
      return [["asks null unlisted day", 0]];
    case "asking_budget":
      return [[`asks ${edit.agent} ${edit.payee} ${edit.per}`, edit.maxUsd]];
    case "budget": {
      const removes = edit.maxUsd === null && edit.maxCount === null;
      return (["maxUsd", "maxCount"] as const)
        .filter((limit) => removes || edit[limit] !== null)
        .map((limit) => [`budget ${edit.agent} ${edit.payee} ${edit.per} ${limit}`, edit[limit]]);
    }
  }
}
