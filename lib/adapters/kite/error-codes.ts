export interface Meaning {
  /**
   * `refused`: this call moved nothing, which says nothing of an earlier one with the same key.
   * `not_settled`: no call with this key paid. `in_flight`: Kite may still be paying.
   */
  money: "paid" | "not_settled" | "refused" | "unsure" | "in_flight";
  /** What the owner should know or do, shown beside Kite's own words. */
  advice?: string;
}

const FUND = "Fund the wallet in the Kite Passport dashboard.";
const ALLOWANCE = "Check the allowance in the Kite Passport dashboard.";
const SIGN_IN = "Run `tripwire doctor`, which shows how to sign in and register.";

const MEANINGS: (Meaning & { codes: string[] })[] = [
  { codes: ["payment_settled_unfulfilled"], money: "paid", advice: "The merchant was paid and delivered nothing." },
  { codes: ["payment_not_settled"], money: "not_settled" },
  { codes: ["payment_outcome_pending", "recurring_payment_unknown", "execute_in_progress"], money: "in_flight" },
  {
    codes: [
      "bridge_failed",
      "swap_failed",
      "swap_slippage_realized",
      "recurring_request_conflict",
      "merchant_rejected",
    ],
    money: "unsure",
  },
  { codes: ["wallet_empty", "insufficient_balance"], money: "refused", advice: FUND },
  { codes: ["not_authenticated"], money: "refused", advice: SIGN_IN },
  { codes: ["amount_no_match"], money: "refused", advice: "The merchant's price changed after it was checked." },
  {
    codes: ["no_payment_requirement"],
    money: "refused",
    advice: "The merchant asked for no payment. Check the method.",
  },
  {
    codes: ["payment_target_forbidden"],
    money: "refused",
    advice: "Kite pays only hosts in its own catalog, even with your approval. Ask Kite to add this one.",
  },
  {
    codes: [
      "allowance_unavailable",
      "recurring_budget_exhausted",
      "allowance_too_small",
      "allowance_disabled",
      "allowance_cancelled",
    ],
    money: "refused",
    advice: ALLOWANCE,
  },
  {
    codes: ["route_unavailable", "routing_cost_exceeded"],
    money: "refused",
    advice:
      "The funds are not on the merchant's chain. Move them there, or let a step-up pay for bridging with KITE_ROUTING_USD.",
  },
  {
    codes: [
      "provider_unavailable",
      "idempotency_key_required",
      "merchant_unsupported",
      "siwx_challenge_invalid",
      "siwx_chain_unsupported",
      "route_uneconomical",
      "slippage_exceeded",
      "unsupported_asset",
      "session_rule_exceeded",
      "session_total_exceeded",
      "separate_session_used_up",
      "session_asset_forbidden",
      "session_endpoint_forbidden",
      "merchant_not_allowed",
      "payment_redirect_not_allowed",
      "payment_cap_exceeded",
      "session_forbidden",
      "session_owner_forbidden",
      "session_request_forbidden",
    ],
    money: "refused",
  },
];

const BY_CODE = new Map<string, Meaning>(
  MEANINGS.flatMap(({ codes, ...meaning }) => codes.map((code) => [code, meaning] as const)),
);

/** Usage, sign-in, not found, rate limit, and policy or funds: all of them stop a call before money moves. */
const BY_EXIT = new Map<number, Meaning>([
  [2, { money: "refused" }],
  [3, { money: "refused", advice: SIGN_IN }],
  [4, { money: "refused" }],
  [5, { money: "refused", advice: "Kite is limiting the rate of calls. Try again in 30 seconds." }],
  [6, { money: "refused" }],
]);

/** The exit code counts only when there is no error code, as exit 7 can be unpaid and exit 1 can be paid. */
export function meaningOf(errorCode: string | undefined, exitCode: number): Meaning {
  return (errorCode ? BY_CODE.get(errorCode) : BY_EXIT.get(exitCode)) ?? { money: "in_flight" };
}
