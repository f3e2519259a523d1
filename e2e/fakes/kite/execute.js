import { randomBytes } from "node:crypto";
import { fail, ok } from "./program.js";

export const micros = (amount) => Math.round(Number(amount) * 1e6);
export const decimal = (amount) => (amount / 1e6).toFixed(6);
export const spentBy = (books, payer) =>
  books.charges.filter((charge) => charge.payer === payer).reduce((sum, { amount }) => sum + micros(amount), 0);

function allowanceRefusal(books, price) {
  const { state, amount } = books.allowance;
  if (state !== "active" && state !== "used_up") return fail(4, "No allowance", "allowance_unavailable");
  if (state === "used_up" || spentBy(books, "allowance") + price > micros(amount)) {
    return fail(6, "Allowance used up", "recurring_budget_exhausted", { reason: "period_remaining" });
  }
}

function sessionRefusal(books, session, price) {
  if (!session || session.status === "expired") return fail(4, "Session not found");
  if (session.status === "used_up") return fail(6, "Session used up", "separate_session_used_up");
  const { max_amount_per_tx, max_total_amount = Infinity } = session.delegation.payment_policy;
  if (price > micros(max_amount_per_tx)) return fail(6, "Over the per-payment cap", "session_rule_exceeded");
  if (spentBy(books, session.id) + price > micros(max_total_amount)) {
    return fail(6, "Over the session's total", "session_total_exceeded");
  }
}

function paid({ payer, url, amount, txHash }) {
  const body = { ok: true, url };
  return ok({
    ...(payer === "allowance"
      ? { source: "allowance", allowance_id: "allow_1", user_message: `Paid $${amount} from your allowance.` }
      : { session_id: payer }),
    payment_requirement: { asset: "USDC", amount },
    payment: { payment_response: { reference: txHash } },
    x402: { status_code: 200, response_body: JSON.stringify(body), parsed_response_body: body, chain_id: 8453 },
  });
}

function payerOf(books, flags) {
  if (flags["use-allowance"]) return "allowance";
  const current = books.sessions.find(({ id, status }) => id === books.currentSessionId && status === "active");
  return flags["session-id"] ?? current?.id ?? "allowance";
}

export function execute(books, flags) {
  const { url, method = "POST", "idempotency-key": key } = flags;
  if (!url || (flags["use-allowance"] && flags["session-id"])) return fail(2, "Give --url and at most one payer");
  try {
    for (const json of [flags.headers, flags.body]) JSON.parse(json ?? "null");
  } catch {
    return fail(2, "Invalid JSON");
  }
  const payer = payerOf(books, flags);
  if (payer === "allowance") {
    if (!key) return fail(2, "An idempotency key is required", "idempotency_key_required");
    // Sessions get no such replay here, because Kite does not promise one.
    const earlier = books.charges.find((charge) => charge.payer === payer && charge.key === key);
    if (earlier?.url === url && earlier.method === method) return paid(earlier);
    if (earlier) return fail(1, "This key was used for another request", "recurring_request_conflict");
  }

  const amount = books.prices[url] ?? flags.amount ?? "0.01";
  const price = micros(amount);
  if (flags.amount && micros(flags.amount) !== price) return fail(2, "No offer at that price", "amount_no_match");
  const session = books.sessions.find(({ id }) => id === payer);
  const refusal = payer === "allowance" ? allowanceRefusal(books, price) : sessionRefusal(books, session, price);
  if (refusal) return refusal;
  if (price > micros(books.balance)) return fail(6, "The wallet is empty", "wallet_empty");

  const charge = { payer, key, url, method, amount, txHash: `0x${randomBytes(32).toString("hex")}`, at: Date.now() };
  books.charges.push(charge);
  books.balance = decimal(micros(books.balance) - price);
  if (session && spentBy(books, payer) >= micros(session.delegation.payment_policy.max_total_amount)) {
    session.status = "used_up";
  }
  return paid(charge);
}
