import { afterAll, beforeAll, expect, test } from "vitest";
import type { Twist } from "@/e2e/fakes/kite/books.js";
import type { Move } from "@/e2e/fakes/merchant/server";
import { type Live, startLive } from "@/e2e/support/live";

let live: Live;

beforeAll(async () => {
  const env = { SERV_TIMEOUT_MS: "1000", REPPO_DEADLINE_MS: "1000" };
  live = await startLive({ env, kite: { activityLags: true } });
});
afterAll(() => live.stop());

test.each([
  { fault: "a timeout", serv: "hang", reppo: "answer" },
  { fault: "garbage", serv: "garbage", reppo: "garbage" },
  { fault: "429", serv: { status: 429 }, reppo: 429 },
  { fault: "500", serv: { status: 500 }, reppo: 500 },
] as const)("$fault from SERV and then Reppo leaves it to the owner", async ({ serv, reppo }) => {
  live.serv.always(serv);
  live.reppo.reset();
  live.reppo.always({ ending: "ship", reads: reppo === "answer" ? Infinity : 1 });
  live.reppo.onSubmit(...Array<typeof reppo>(5).fill(reppo));
  const url = live.merchant.quoting(2);
  const { status, steps } = await live.pay(url, 2);
  expect(status).toBe("pending_human");
  expect(steps.map(({ tier, outcome }) => `${tier} ${outcome}`)).toEqual(["0 pass", "1 escalate", "2 escalate"]);
  expect(live.kite.charges(url)).toEqual([]);
});

test.each<{ fault: string; move: Move }>([
  { fault: "a dropped connection", move: "reset" },
  { fault: "garbage", move: { status: 402, headers: { "payment-required": "%%%" }, body: "<html>" } },
  { fault: "429", move: { status: 429 } },
  { fault: "500", move: { status: 500 } },
])("$fault from the merchant is never paid blind", async ({ move }) => {
  const url = live.merchant.route(move);
  const { status, steps } = await live.pay(url, 0.01);
  expect([status, steps[0]?.codes]).toEqual(["pending_human", ["price_unreadable"]]);
  expect([live.merchant.requestsTo(url).length, live.kite.charges(url).length]).toEqual([1, 0]);
});

const merchantSaid = (status_code: number): Twist => ({ patch: { payment: null, x402: { status_code } } });

test.each<{ fault: string; twist: Twist; amount: number }>([
  { fault: "kpass is killed", twist: { output: "signal" }, amount: 0.011 },
  { fault: "kpass prints garbage", twist: { stdout: "<html>", exit: 2 }, amount: 0.012 },
  { fault: "Kite fails", twist: { exit: 1, reply: { status: "error", error: "Service unavailable" } }, amount: 0.013 },
  { fault: "the merchant answers 429", twist: merchantSaid(429), amount: 0.014 },
  { fault: "the merchant answers 500", twist: merchantSaid(500), amount: 0.015 },
])("when $fault after the charge, the payment is not called unpaid", async ({ twist, amount }) => {
  const url = live.merchant.quoting(amount);
  live.kite.next("session execute", { url, works: true, ...twist });
  expect(await live.pay(url, amount)).toMatchObject({ status: "payment_unknown", payment: { executed: false } });
  expect(live.kite.charges(url)).toHaveLength(1);
});

test("Kite's rate limit pays nothing and says so", async () => {
  const url = live.merchant.quoting(0.02);
  live.kite.next("session execute", { url, exit: 5, reply: { status: "error", error: "Too many requests" } });
  expect(await live.pay(url, 0.02)).toMatchObject({ code: "payment_failed", payment: { state: "not_paid" } });
});

test("a dead webhook delays no payment", async () => {
  live.webhook.always("hang");
  await live.pay(live.merchant.quoting(1), 501);
  expect((await live.pay(live.merchant.quoting(0.03), 0.03)).status).toBe("approved");
});

test("a step-up that Kite will not open pays nothing", async () => {
  const url = live.merchant.route({ status: 402 });
  live.kite.next("session create", { reply: { status: "success", reuse_available: true }, times: 3 });
  const { status, steps } = await live.pay(url, 0.04);
  expect([status, steps.at(-1)?.reasons[0]]).toEqual(["blocked", expect.stringContaining("nobody was asked")]);
  expect(live.kite.charges(url)).toEqual([]);
});
