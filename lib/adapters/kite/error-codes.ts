export interface Meaning {
  /**
   * `refused`: this call moved nothing, which says nothing of an earlier one with the same key.
   * `not_settled`: no call with this key paid. `in_flight`: Kite may still be paying.
   */
  money: "paid" | "not_settled" | "refused" | "unsure" | "in_flight";
  /** What the owner should know or do, shown beside Kite's own words. */
  advice?: string;
}

const REFUSED: Meaning = { money: "refused" };
const UNSURE: Meaning = { money: "unsure" };
const IN_FLIGHT: Meaning = { money: "in_flight" };

const refused = (advice: string): Meaning => ({ money: "refused", advice });

const FUND = refused("Fund the wallet in the Kite Passport dashboard.");
const ALLOWANCE = refused("Check the allowance in the Kite Passport dashboard.");
const SIGN_IN = refused("Run `tripwire doctor`, which shows how to sign in and register.");
const NOT_IN_CATALOG = refused(
  "Kite pays only hosts in its own catalog, even with your approval. Ask Kite to add this one.",
);
const OTHER_CHAIN = refused(
  "The funds are not on the merchant's chain. Move them there, or let a step-up pay for bridging with KITE_ROUTING_USD.",
);

const BY_CODE = new Map<string, Meaning>([
  ["payment_settled_unfulfilled", { money: "paid", advice: "The merchant was paid and delivered nothing." }],
  ["payment_not_settled", { money: "not_settled" }],
  ["payment_outcome_pending", IN_FLIGHT],
  ["recurring_payment_unknown", IN_FLIGHT],
  ["execute_in_progress", IN_FLIGHT],
  ["bridge_failed", UNSURE],
  ["swap_failed", UNSURE],
  ["swap_slippage_realized", UNSURE],
  ["recurring_request_conflict", UNSURE],
  ["merchant_rejected", UNSURE],
  ["wallet_empty", FUND],
  ["insufficient_balance", FUND],
  ["not_authenticated", SIGN_IN],
  ["amount_no_match", refused("The merchant's price changed after it was checked.")],
  ["no_payment_requirement", refused("The merchant asked for no payment. Check the method.")],
  ["payment_target_forbidden", NOT_IN_CATALOG],
  ["allowance_unavailable", ALLOWANCE],
  ["recurring_budget_exhausted", ALLOWANCE],
  ["allowance_too_small", ALLOWANCE],
  ["allowance_disabled", ALLOWANCE],
  ["allowance_cancelled", ALLOWANCE],
  ["route_unavailable", OTHER_CHAIN],
  ["routing_cost_exceeded", OTHER_CHAIN],
  ["provider_unavailable", REFUSED],
  ["idempotency_key_required", REFUSED],
  ["merchant_unsupported", REFUSED],
  ["siwx_challenge_invalid", REFUSED],
  ["siwx_chain_unsupported", REFUSED],
  ["route_uneconomical", REFUSED],
  ["slippage_exceeded", REFUSED],
  ["unsupported_asset", REFUSED],
  ["session_rule_exceeded", REFUSED],
  ["session_total_exceeded", REFUSED],
  ["separate_session_used_up", REFUSED],
  ["session_asset_forbidden", REFUSED],
  ["session_endpoint_forbidden", REFUSED],
  ["merchant_not_allowed", REFUSED],
  ["payment_redirect_not_allowed", REFUSED],
  ["payment_cap_exceeded", REFUSED],
  ["session_forbidden", REFUSED],
  ["session_owner_forbidden", REFUSED],
  ["session_request_forbidden", REFUSED],
]);

/** Usage, sign-in, not found, rate limit, and policy or funds: all of them stop a call before money moves. */
const BY_EXIT = new Map<number, Meaning>([
  [2, REFUSED],
  [3, SIGN_IN],
  [4, REFUSED],
  [5, refused("Kite is limiting the rate of calls. Try again in 30 seconds.")],
  [6, REFUSED],
]);

/** The exit code counts only when there is no error code, as exit 7 can be unpaid and exit 1 can be paid. */
export function meaningOf(errorCode: string | undefined, exitCode: number): Meaning {
  return (errorCode ? BY_CODE.get(errorCode) : BY_EXIT.get(exitCode)) ?? IN_FLIGHT;
}
