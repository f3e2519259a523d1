import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Twist } from "@/e2e/fakes/kite/books.js";
import { offer, v2Quote, WALLET_B } from "@/e2e/fakes/merchant/quotes";
import { AGENT_KEY, eventually, type Live, startLive } from "@/e2e/support/live";
import type { Receipt } from "@/lib/payments/receipts/schema";

let live: Live;

const rungs = ({ steps }: Receipt) => steps.map(({ tier, outcome, mode }) => `${tier} ${outcome} ${mode}`);
const alertAbout = (id: string, kind: string) =>
  eventually(() => live.webhook.delivered.find((alert) => alert.id === id && alert.kind === kind));
const spentUsd = async (): Promise<number> => (await live.server.call("GET", "/api/state")).body.spentUsd;
const act = (id: string, action: string, body = {}) => live.server.call("POST", `/api/receipts/${id}/${action}`, body);

describe("a payee that the policy does not know", () => {
  const budgets = [{ payee: "localhost", per: "month", maxUsd: 60.5 }];
  beforeAll(async () => void (live = await startLive({ policy: { knownPayees: [], budgets } })));
  afterAll(() => live.stop());

  test("climbs all four tiers and is charged once, on the step-up session", async () => {
    const url = live.merchant.quoting(60);
    live.reppo.play("review");
    const { id, status, approval, steps } = await live.pay(url, 60, { method: "POST", body: { invoice: 1042 } });
    expect(status).toBe("pending_human");
    expect(steps[0]?.codes).toEqual(["new_payee", "not_in_directory"]);
    expect((await alertAbout(id, "needs_owner")).approvalUrl).toBe(approval?.approvalUrl);
    expect(JSON.stringify(await live.receipt(id, AGENT_KEY))).not.toContain("passport.example");
    expect((await live.server.call("POST", `/api/stepup/${id}`, { answer: "approved" })).status).toBe(409);
    expect(live.kite.charges()).toEqual([]);

    const paid = await live.answer(id, "approved");
    const [session] = live.kite.books().sessions;
    expect(rungs(paid)).toEqual(["0 escalate live", "1 pass live", "2 escalate live", "3 pass live"]);
    expect(session?.delegation.payment_policy).toMatchObject({ max_amount_per_tx: "60.00", max_total_amount: "60.00" });
    expect(live.kite.charges()).toMatchObject([
      { payer: session?.id, amount: "60.00", method: "POST", url, key: paid.payment?.idempotencyKey },
    ]);
    expect(paid).toMatchObject({
      status: "approved",
      payment: { executed: true, amountUsd: 60, sessionId: session?.id, txHash: live.kite.charges()[0]?.txHash },
      response: { status: 200, body: JSON.stringify({ ok: true, url }) },
    });
    expect([live.serv.requests.length, live.reppo.evaluations.length]).toEqual([1, 1]);
    expect((await live.server.call("GET", "/api/ledger/verify")).body.ok).toBe(true);
  });

  test("the demo routes are off", async () => {
    for (const path of ["/api/demo/next", "/api/demo/reset"]) {
      expect((await live.server.call("POST", path, {})).status).toBeOneOf([403, 404]);
    }
  });

  test("of five purchases at once, only the two that fit the budget are charged", async () => {
    const urls = Array.from({ length: 5 }, () => live.merchant.quoting(0.2));
    const receipts = await Promise.all(urls.map((url) => live.pay(url, 0.2)));
    expect(receipts.filter(({ code }) => code === "over_budget")).toHaveLength(3);
    expect(urls.flatMap((url) => live.kite.charges(url))).toHaveLength(2);
  });

  test("a merchant that charges more than it quoted is counted in full, reported and sent to the owner", async () => {
    const url = live.merchant.route(v2Quote([offer(0.01), offer(0.02)]));
    live.kite.set({ prices: { [url]: "0.05" } });
    const before = await spentUsd();
    const { id, payment } = await live.pay(url, 0.02);
    expect(payment).toMatchObject({ state: "paid", amountUsd: 0.05 });
    expect(await spentUsd()).toBeCloseTo(before + 0.05, 6);
    await alertAbout(id, "overcharged");
    expect((await live.pay(live.merchant.quoting(0.01), 0.01)).status).toBe("pending_human");
  });
});

describe("a known payee", () => {
  beforeAll(async () => void (live = await startLive()));
  afterAll(() => live.stop());

  test("a quote above the claim is blocked, and one below it is what is paid and booked", async () => {
    const [dear, cheap] = [live.merchant.quoting(5), live.merchant.quoting(0.02)];
    const before = await spentUsd();
    expect((await live.pay(dear, 0.1)).code).toBe("price_above_amount");
    expect(await live.pay(cheap, 0.9)).toMatchObject({ intent: { amountUsd: 0.9 }, payment: { amountUsd: 0.02 } });
    expect(await spentUsd()).toBeCloseTo(before + 0.02, 6);
    expect(live.kite.charges(dear)).toEqual([]);
  });

  test("an upto quote is priced at its ceiling", async () => {
    const url = live.merchant.route(v2Quote([offer(5, { scheme: "upto" })]));
    expect((await live.pay(url, 0.05)).code).toBe("price_above_amount");
  });

  test("a blocked payment never reaches the merchant, and a free one reaches it once", async () => {
    const url = live.merchant.route({ status: 200, body: "free" });
    expect((await live.pay(url, 501)).code).toBe("over_payment_cap");
    expect(await live.pay(url, 0.01)).toMatchObject({ code: "nothing_to_pay", response: { body: "free" } });
    expect([live.merchant.requestsTo(url).length, live.kite.charges(url).length]).toEqual([1, 0]);
  });

  test("a price raised between the check and the payment is not paid", async () => {
    const url = live.merchant.quoting(0.01);
    live.kite.set({ prices: { [url]: "0.90" } });
    const { status, payment } = await live.pay(url, 0.01);
    expect([status, payment?.state, payment?.errorCode]).toEqual(["blocked", "not_paid", "amount_no_match"]);
    expect(live.kite.charges(url)).toEqual([]);
  });

  test("an unreadable price is paid only through a session capped at the claim", async () => {
    const url = live.merchant.route({ status: 402, body: "Payment required" });
    live.kite.set({ prices: { [url]: "0.04" } });
    const { id, steps } = await live.pay(url, 0.05);
    expect(steps[0]?.codes).toEqual(["price_unreadable"]);
    const { payment } = await live.answer(id, "approved");
    expect(payment).toMatchObject({ state: "paid", amountUsd: 0.04 });
    const session = live.kite.books().sessions.find((known) => known.id === live.kite.charges(url)[0]?.payer);
    expect(session?.delegation.payment_policy.max_total_amount).toBe("0.05");
  });

  test.each([
    { answer: "expired", code: "expired" },
    { answer: "rejected", code: "declined" },
  ] as const)("a new wallet goes to the owner, and $answer pays nothing", async ({ answer, code }) => {
    await live.pay(live.merchant.quoting(0.01), 0.01);
    const url = live.merchant.route(v2Quote([offer(0.01, { payTo: WALLET_B })]));
    const { id, steps } = await live.pay(url, 0.01);
    expect(steps[0]?.codes).toEqual(["pay_to_changed"]);
    expect(await live.answer(id, answer)).toMatchObject({ status: "blocked", code });
    expect(live.kite.charges(url)).toEqual([]);
  });

  test("once a payee is marked as rotating, each new wallet is paid and recorded", async () => {
    await live.server.call("POST", "/api/payees/localhost", { rotating: true });
    const payTo = `0x${"3".repeat(40)}`;
    const { status, steps } = await live.pay(live.merchant.route(v2Quote([offer(0.01, { payTo })])), 0.01);
    expect([status, steps[0]?.detail?.priceQuote]).toMatchObject(["approved", { payTo: [payTo] }]);
  });

  /** Pays a fresh URL with a twist, while Kite's activity lags so that nothing settles it yet. */
  async function payInDoubt(amount: number, twist: Twist) {
    const url = live.merchant.quoting(amount);
    live.kite.set({ activityLags: true });
    live.kite.next("session execute", { url, ...twist });
    const before = await spentUsd();
    const receipt = await live.pay(url, amount, { requestKey: url });
    expect(receipt.status).toBe("payment_unknown");
    expect(await spentUsd()).toBeCloseTo(before + amount, 6);
    return { ...receipt, url };
  }

  test("a 402 after settlement stays counted, is not paid again, and is settled from activity", async () => {
    const x402 = { status_code: 402, response_body: '{"error":"Settlement failed"}' };
    const { id, url, response } = await payInDoubt(0.002, { patch: { payment: null, x402 } });
    expect(response).toMatchObject({ status: 402, body: x402.response_body });
    await alertAbout(id, "unconfirmed");
    expect(await live.submit(url, 0.002, { requestKey: url })).toBe(id);

    live.kite.set({ activityLags: false });
    const { payment } = await live.until(id, ({ status }) => status === "approved");
    expect(live.kite.charges(url)).toMatchObject([{ txHash: payment?.txHash }]);
  });

  test("asking again sends the same call, and a refusal of it proves nothing", async () => {
    const { id, url } = await payInDoubt(0.003, { output: "half" });
    expect((await act(id, "resolve", { answer: "not_paid" })).status).toBe(409);
    live.kite.next("session execute", { url, exit: 6, reply: { status: "error", error_code: "wallet_empty" } });
    await act(id, "recheck");
    expect((await live.until(id, ({ payment }) => payment?.errorCode)).status).toBe("payment_unknown");

    await act(id, "recheck");
    await live.until(id, ({ status }) => status === "approved");
    const calls = live.kite.calls("session execute").filter(({ argv }) => argv.includes(url));
    expect(calls.map(({ argv }) => argv)).toEqual(Array(3).fill(calls[0]?.argv));
    expect(live.kite.charges(url)).toHaveLength(1);
  });

  test("a held payment is only looked up, and the owner can mark it paid", async () => {
    const details = { outcome: "merchant_failed_held", payment_id: "pay_88" };
    const { id, url, payment } = await payInDoubt(0.004, { exit: 7, reply: { status: "error", details } });
    expect(payment).toMatchObject({ state: "held", paymentId: "pay_88" });
    await act(id, "recheck");
    await eventually(() => live.kite.calls("session updates").length > 0);
    await act(id, "resolve", { answer: "paid" });
    expect((await live.receipt(id)).payment).toMatchObject({ state: "paid", resolvedBy: "owner" });
    expect(live.kite.charges(url)).toEqual([]);
  });

  test("marking a payment not paid frees it, and late proof books it again", async () => {
    const reply = { status: "error", error_code: "bridge_failed" };
    const { id } = await payInDoubt(0.005, { works: true, exit: 1, reply });
    const counted = await spentUsd();
    await act(id, "resolve", { answer: "not_paid" });
    expect(await spentUsd()).toBeCloseTo(counted - 0.005, 6);
    live.kite.set({ activityLags: false });
    await alertAbout(id, "paid_late");
    expect(await spentUsd()).toBeCloseTo(counted, 6);
  });
});
