import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { outcomeOf } from "./outcome";
import { readAnswer } from "./reply";

const HASH = `0x${"5e".repeat(32)}`;
const PAID = {
  status: "success",
  source: "allowance",
  payment_requirement: { asset: "USDC", amount: "60.00" },
  payment: { payment_response: { reference: HASH } },
  x402: { status_code: 200, response_body: '{"ok":true}', chain_id: 8453 },
};

const printed = (stdout: string, exitCode = 0) => readAnswer("kpass", { state: "exited", exitCode, stdout });
const replied = (reply: object, exitCode = 0) => printed(JSON.stringify(reply), exitCode);
const failed = (exit: number, code?: string, more = {}) =>
  replied({ status: "error", error: "No", error_code: code, retriable: true, ...more }, exit);

describe("error replies", () => {
  const rows = (exit: number, first: string, repeat: string, codes: (string | undefined)[]) =>
    codes.map((code) => ({ exit, code, first, repeat }));
  const refused = (exit: number, ...codes: (string | undefined)[]) => rows(exit, "not_paid", "unknown", codes);
  const unknown = (exit: number, ...codes: (string | undefined)[]) => rows(exit, "unknown", "unknown", codes);

  test.each([
    ...rows(7, "not_paid", "not_paid", ["payment_not_settled"]),
    ...rows(1, "paid", "paid", ["payment_settled_unfulfilled"]),
    ...unknown(7, "payment_outcome_pending", "recurring_payment_unknown", undefined),
    ...unknown(1, "bridge_failed", "swap_failed", "swap_slippage_realized", undefined),
    ...unknown(2, "execute_in_progress", "recurring_request_conflict", "merchant_rejected", "constructor"),
    ...unknown(6, "invented_code"),
    ...unknown(42, undefined),
    ...unknown(0, undefined),
    ...refused(1, "provider_unavailable", "amount_no_match"),
    ...refused(2, undefined, "idempotency_key_required", "no_payment_requirement", "merchant_unsupported"),
    ...refused(2, "siwx_challenge_invalid", "siwx_chain_unsupported", "route_unavailable", "route_uneconomical"),
    ...refused(2, "routing_cost_exceeded", "slippage_exceeded", "unsupported_asset"),
    ...refused(3, undefined, "not_authenticated", "session_forbidden", "session_owner_forbidden"),
    ...refused(4, undefined, "allowance_unavailable", "session_request_forbidden"),
    ...refused(5, undefined, ""),
    ...refused(6, "wallet_empty", "insufficient_balance", "recurring_budget_exhausted", "allowance_too_small"),
    ...refused(6, "allowance_disabled", "allowance_cancelled", "session_rule_exceeded", "session_total_exceeded"),
    ...refused(6, "separate_session_used_up", "session_asset_forbidden", "session_endpoint_forbidden"),
    ...refused(6, "payment_target_forbidden", "merchant_not_allowed", "payment_redirect_not_allowed"),
    ...refused(6, "payment_cap_exceeded", undefined),
  ])("exit $exit with $code is $first, and $repeat on a repeat", ({ exit, code, first, repeat }) => {
    expect(outcomeOf(failed(exit, code), "first")).toMatchObject({ state: first, errorCode: code || undefined });
    expect(outcomeOf(failed(exit, code), "repeat").state).toBe(repeat);
  });

  test.each(["recurring_payment_unknown", "payment_not_settled", "wallet_empty"])("held outranks %s", (code) => {
    const details = { outcome: "merchant_failed_held", payment_id: "pay_88" };
    expect(outcomeOf(failed(7, code, { details }), "first")).toMatchObject({ state: "held", paymentId: "pay_88" });
  });

  test.each([
    { name: "an unfamiliar outcome", more: { details: { outcome: "invented" } } },
    { name: "a transaction", more: { details: { tx_hash: HASH } } },
    { name: "a code that is not text", more: { error_code: 7 } },
    { name: "another status", more: { status: "pending" } },
  ])("a refusal with $name proves nothing", ({ more }) => {
    expect(outcomeOf(failed(2, "route_unavailable", more), "first").state).toBe("unknown");
  });

  test("a pending payment keeps its hash and may still land", () => {
    const outcome = outcomeOf(failed(7, "payment_outcome_pending", { details: { tx_hash: HASH } }), "first");
    expect(outcome).toMatchObject({ state: "unknown", txHash: HASH, stillRunning: true });
  });

  test("a payment id that could be read as a flag is dropped", () => {
    const details = { outcome: "merchant_failed_held", payment_id: "--use-allowance" };
    expect(outcomeOf(failed(7, undefined, { details }), "first")).toMatchObject({
      state: "held",
      paymentId: undefined,
    });
  });

  test("the merchant's explanation and Kite's message are kept", () => {
    const more = { merchant_body: { error: "message_too_long" }, user_message: "You were charged." };
    const outcome = outcomeOf(failed(1, "payment_settled_unfulfilled", more), "first");
    expect(outcome.userMessage).toBe("You were charged.");
    expect(String(outcome.response?.body)).toBe('{"error":"message_too_long"}');
  });

  test("a link in Kite's words loses its token, because the agent reads them", () => {
    const said = "Approve it at https://passport.example/approve?token=t0k3n#more to go on.";
    const outcome = outcomeOf(failed(6, "allowance_too_small", { error: said, user_message: said }), "first");
    expect(outcome.userMessage).toBe("Approve it at https://passport.example/approve to go on.");
    expect(JSON.stringify(outcome)).not.toContain("t0k3n");
  });

  test("a host outside Kite's catalog is explained", () => {
    expect(outcomeOf(failed(6, "payment_target_forbidden"), "first").error).toContain("its own catalog");
  });
});

describe("successful replies", () => {
  test.each([
    { name: "in full", patch: {}, expected: { amountMicros: 60e6, txHash: HASH, chain: "eip155:8453" } },
    { name: "sub-cent", patch: { payment_requirement: { amount: "0.001" } }, expected: { amountMicros: 1000 } },
    { name: "no amount", patch: { payment_requirement: { amount: "lots" } }, expected: { amountMicros: undefined } },
    { name: "no reference", patch: { payment: null }, expected: { txHash: undefined } },
    { name: "no chain", patch: { x402: { status_code: 202 } }, expected: { merchantStatus: 202, chain: undefined } },
    { name: "Tempo", patch: { x402: null, payment: { status_code: 200 } }, expected: { merchantStatus: 200 } },
    { name: "settled, then a 400", patch: { x402: { status_code: 400 } }, expected: { merchantStatus: 400 } },
    { name: "a free fetch", patch: { payment: { protocol: "siwx", amount: "0" } }, expected: { amountMicros: 0 } },
    { name: "an update notice", patch: { update_available: { channel: "stable" } }, expected: { error: undefined } },
    { name: "another payer", patch: { source: "session" }, expected: { errorCode: "unexpected_payer" } },
  ])("paid: $name", ({ patch, expected }) => {
    const outcome = { error: undefined, ...outcomeOf(replied({ ...PAID, ...patch }), "first") };
    expect(outcome).toMatchObject({ state: "paid", ...expected });
  });

  test.each([
    { name: "the allowance", patch: {} },
    { name: "another session", patch: { source: null, session_id: "other" } },
  ])("a step-up payment taken from $name is paid and says so", ({ patch }) => {
    const outcome = outcomeOf(replied({ ...PAID, ...patch }), "first", "mine");
    expect(outcome).toMatchObject({ state: "paid", errorCode: "unexpected_payer" });
  });

  test.each([402, 429, 500])("a merchant's %i with no settlement may have been charged", (status_code) => {
    const x402 = { status_code, response_body: "Settlement failed" };
    const outcome = outcomeOf(replied({ ...PAID, payment: null, x402 }), "first");
    expect(outcome).toMatchObject({
      state: "unknown",
      response: { status: status_code, headers: { "content-type": "text/plain" } },
    });
  });

  test("a binary body is decoded", () => {
    const x402 = { status_code: 200, response_body_base64: Buffer.alloc(1000, 7).toString("base64") };
    const { response } = outcomeOf(replied({ ...PAID, x402 }), "first");
    expect(response?.body).toEqual([Buffer.alloc(1000, 7)]);
  });
});

describe("output", () => {
  const paid = JSON.stringify(PAID);
  const refusal = JSON.stringify({ status: "error", error_code: "wallet_empty" });
  const imitation = JSON.stringify({ ...PAID, x402: { status_code: 200, response_body: `"}}\n${refusal}\n{{\\` } });

  test.each([
    { name: "pretty-printed", stdout: JSON.stringify(PAID, null, 2), state: "paid" },
    { name: "the last of two", stdout: `${refusal}\n${paid}`, state: "paid" },
    { name: "amid other text", stdout: `it's "working\n${paid}\ndone }`, state: "paid" },
    { name: "a merchant body that imitates an envelope", stdout: imitation, state: "paid" },
    { name: "a cut-off object after a whole one", stdout: `${refusal}\n${paid.slice(0, 60)}`, state: "unknown" },
    { name: "empty", stdout: "", state: "unknown" },
    { name: "not JSON", stdout: "<html>{502}</html>", state: "unknown" },
    { name: "a bare success", stdout: '{"status":"success"}', state: "unknown" },
    { name: "a request for a person", stdout: '{"status":"human_action_required"}', state: "unknown" },
  ])("$name is $state", ({ stdout, state }) => {
    expect(outcomeOf(printed(stdout), "first").state).toBe(state);
  });

  test("success with a failing exit code proves nothing", () => {
    expect(outcomeOf(printed(paid, 2), "first").state).toBe("unknown");
  });

  test("no cut-off or arbitrary output is ever paid or not paid", () => {
    const cutOff = fc.nat(imitation.length - 1).map((length) => imitation.slice(0, length));
    const property = fc.property(fc.oneof(cutOff, fc.json(), fc.string()), fc.nat(8), (stdout, exit) => {
      expect(outcomeOf(printed(stdout, exit), "first").state).toBe("unknown");
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

test("funds on another chain are named as the cause", () => {
  expect(outcomeOf(failed(2, "route_unavailable"), "first").error).toMatch(
    /not on the merchant's chain.*KITE_ROUTING_USD/,
  );
});
