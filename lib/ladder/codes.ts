import * as registry from "./registry";

/**
 * - `block` ends the payment.
 * - `owner` means that nothing below the owner can pass it.
 * - `serious` sends it to the panel, whatever its size or the payee's record.
 * - `flag` sends it to the task check.
 */
export type Effect = "block" | "owner" | "serious" | "flag";

interface CodeMeaning {
  effect: Effect;
  /** Its name in the dashboard. */
  label: string;
  /** For the manual's table of codes, where the label does not say it all. */
  when?: string;
  /** A sign of a trick: the button that stands out is Decline. */
  alarming?: boolean;
  /** Why the demo's panel refers it to the owner. Without one, that panel lets it pass. */
  doubt?: string;
  /** For a code whose reason or evidence cites other payments: what the paying agent is told instead. */
  forAgent?: string;
}

export type CodeTable = Record<string, CodeMeaning>;

/** The codes that no file of rules raises. */
const OTHER_CODES = {
  // From the merchant's quote and the directory.
  url_not_public: { effect: "block", label: "URL is not public", when: "The URL leads to a private address" },
  price_above_amount: {
    effect: "block",
    label: "Price above the amount",
    when: "The merchant asks more than the agent allowed",
  },
  nothing_to_pay: {
    effect: "block",
    label: "Nothing to pay",
    when: "The merchant asks for nothing, or charges nothing for a metered call",
  },
  price_unreadable: {
    effect: "owner",
    label: "Price unreadable",
    when: "The quote cannot be valued. The x402 rail blocks it instead",
  },
  pay_to_changed: {
    effect: "owner",
    label: "Wallet changed",
    when: "The quote names a wallet that the payee has not used",
    alarming: true,
  },
  not_in_directory: {
    effect: "serious",
    label: "Not in the directory",
    when: "The directory does not list a new payee, or cannot be asked",
  },

  // From the state of Tripwire itself, the lessons and earlier invoices.
  rail_not_configured: { effect: "block", label: "No way to pay is set up", when: "No rail can pay it" },
  halted: { effect: "block", label: "Sent during a halt" },
  agent_paused: { effect: "block", label: "Agent is paused" },
  too_many_waiting: {
    effect: "block",
    label: "Too many waiting",
    when: "The agent has `maxWaitingPerAgent` payments waiting",
  },
  merchant_failing: { effect: "block", label: "Merchant is failing", when: "Five paid requests in a row failed" },
  lesson_block: { effect: "block", label: "Blocked by a lesson" },
  lesson_ask: { effect: "owner", label: "A lesson asks you" },
  check_not_configured: {
    effect: "owner",
    label: "A check is not set up",
    when: "A check that it needs is not set up, or has no task",
  },
  check_budget_spent: { effect: "owner", label: "Check budget spent", when: "`checkBudgetUsdPerDay` is spent" },
  similar_invoice: {
    effect: "owner",
    label: "Similar invoice",
    when: "The same supplier and amount within 45 days, or a similar number",
    alarming: true,
    forAgent: "This supplier has already sent an invoice much like this one.",
  },

  // Endings after tier 0.
  checker_blocked: { effect: "block", label: "Failed the task check" },
  panel_blocked: { effect: "block", label: "Blocked by the panel" },
  declined: { effect: "block", label: "Declined" },
  expired: { effect: "block", label: "Not answered in time" },
  cancelled: { effect: "block", label: "Cancelled" },
  payment_failed: { effect: "block", label: "Payment failed" },
} satisfies CodeTable;

type Registry = typeof registry;
export type Code =
  keyof typeof OTHER_CODES | { [File in keyof Registry]: keyof Registry[File]["codes"] }[keyof Registry];

const MEANINGS: Record<Code, CodeMeaning> = Object.assign(
  {},
  ...Object.values(registry).map(({ codes }) => codes),
  OTHER_CODES,
);

export const CODES = Object.keys(MEANINGS) as [Code, ...Code[]];

/** A stored payment may carry the code of a rule that has since been removed. */
export function meaningOf(code: Code): CodeMeaning {
  return MEANINGS[code] ?? { effect: "block", label: code };
}

export const effectOf = (code: Code): Effect => meaningOf(code).effect;
export const labelOf = (code: Code): string => meaningOf(code).label;

/** These say nothing about the purchase, so the agent may send it again under the same request key. */
export function freesRequestKey(code: Code): boolean {
  return ["halted", "agent_paused", "too_many_waiting", "merchant_failing", "expired", "price_unreadable"].includes(
    code,
  );
}

/** What a rule noticed. `reason` is for a person; `evidence` goes into the step's detail under the code. */
export interface Finding {
  code: Code;
  reason: string;
  evidence?: Record<string, unknown>;
}

export type Tier = 0 | 1 | 2 | 3;
export type Outcome = "pass" | "escalate" | "block";
