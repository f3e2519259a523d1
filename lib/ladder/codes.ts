/** Ends the payment at tier 0. */
const BLOCKS = [
  "payee_denied",
  "over_payment_cap",
  "over_allowance",
  "over_agent_cap",
  "payee_denied_for_agent",
  "over_new_payee_cap",
  "over_budget",
  "outside_mandate",
  "url_not_payee",
  "url_not_public",
  "price_above_amount",
  "nothing_to_pay",
  "rail_not_configured",
  "halted",
  "agent_paused",
  "too_many_waiting",
  "lesson_block",
] as const;

/** Sends the payment to the panel, whatever its size or the payee's record. */
const SERIOUS_FLAGS = [
  "allowance_pressure",
  "lookalike_payee",
  "duplicate_charge",
  "unusual_amount",
  "injected_instructions",
  "split_payment",
  "not_in_directory",
  "outside_allowed_purchases",
] as const;

/** Sends the payment to the task check. */
const FLAGS = ["new_payee"] as const;

/** Nothing below the owner can pass the payment. */
const OWNER_ONLY = [
  "price_unreadable",
  "pay_to_changed",
  "payee_reported",
  "repeat_of_unknown",
  "lesson_ask",
  "above_owner_threshold",
  "check_not_configured",
  "check_budget_spent",
  "similar_invoice",
] as const;

/** Ends the payment after tier 0. */
const ENDINGS = ["checker_blocked", "panel_blocked", "declined", "expired", "cancelled", "payment_failed"] as const;

export const CODES = [...BLOCKS, ...SERIOUS_FLAGS, ...FLAGS, ...OWNER_ONLY, ...ENDINGS] as const;

export type Code = (typeof CODES)[number];
export type SeriousFlag = (typeof SERIOUS_FLAGS)[number];
export type Effect = "block" | "serious" | "flag" | "owner";

const EFFECTS = new Map<Code, Effect>([
  ...SERIOUS_FLAGS.map((code) => [code, "serious"] as const),
  ...FLAGS.map((code) => [code, "flag"] as const),
  ...OWNER_ONLY.map((code) => [code, "owner"] as const),
]);

export function effectOf(code: Code): Effect {
  return EFFECTS.get(code) ?? "block";
}

/** These say nothing about the purchase, so the agent may send it again under the same request key. */
export function freesRequestKey(code: Code): boolean {
  return code === "halted" || code === "agent_paused" || code === "too_many_waiting" || code === "expired";
}

/** What a rule noticed. `reason` is for a person; `evidence` goes into the step's detail under the code. */
export interface Finding {
  code: Code;
  reason: string;
  evidence?: Record<string, unknown>;
}

export type Tier = 0 | 1 | 2 | 3;
export type Outcome = "pass" | "escalate" | "block";
