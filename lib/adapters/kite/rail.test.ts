import { describe, expect, test } from "vitest";
import { isAlive, type Twist } from "@/e2e/fakes/kite/books.js";
import { INVOICE_URL, orderOf, pricedAt, testKite } from "@/e2e/support/kite";
import type { Clearance } from "@/lib/payments/rail";

const PATIENT = { timeout: 50_000 };
const UNREADABLE = { state: "unreadable", reason: "No quote." } as const;
const FROM_NAMED = { payFrom: { kind: "session", sessionId: "named" } } as const;
const NAMED = {
  id: "named",
  status: "active",
  delegation: { task: { summary: "Standing" }, payment_policy: { max_amount_per_tx: "50" } },
} as const;
const failure = (exit: number, error_code: string): Twist => ({ exit, reply: { status: "error", error_code } });

describe("paying", () => {
  test("names the method, payer, key and price, in a pinned folder with only the given environment", async () => {
    const { fake, pay } = testKite();
    const body = { note: "$(touch x); --session-id y" };
    const order = orderOf({ headers: { accept: "text/plain" }, body });
    const outcome = await pay({ order });

    const [charge] = fake.charges();
    expect(outcome).toMatchObject({ state: "paid", amountMicros: 9e6, merchantStatus: 200, txHash: charge?.txHash });
    expect(JSON.parse(String(outcome.response?.body))).toEqual({ ok: true, url: INVOICE_URL });
    expect(fake.calls()).toHaveLength(1);
    const [call] = fake.calls();
    expect(call?.argv).toEqual([
      ...["session", "execute", "--url", INVOICE_URL, "--method", "GET", "--idempotency-key", order.idempotencyKey],
      ...["--amount", "9.00", "--headers", '{"accept":"text/plain"}', "--body", JSON.stringify(body)],
      ...["--use-allowance", "--output", "json", "--no-interactive"],
    ]);
    expect(call?.cwd).toBe(fake.home);
    expect(call?.env).toEqual({ ...fake.env, KPASS_NO_BROWSER: "1", KPASS_NO_UPDATE_CHECK: "1" });
  });

  test.each([
    ["https://acme.example\\@other.example/a", "https://acme.example/@other.example/a"],
    ["https:acme.example/cheap/../a\tb#part", "https://acme.example/ab"],
    ["https://faß.example/", "https://xn--fa-hia.example/"],
  ])("gives Kite %j as the price check read it", async (url, checked) => {
    const { request } = await testKite().prepare({
      order: orderOf({ url, headers: { "X-Tier": "a", "x-tier": "b" } }),
    });
    expect(request).toMatchObject({ url: checked, args: expect.arrayContaining([checked, '{"x-tier":"b"}']) });
  });

  test("pays from the named session, unless the owner stepped up", async () => {
    const { fake, pay, approvedSession } = testKite({ sessions: [NAMED] }, FROM_NAMED);
    const sessionId = await approvedSession();
    expect(await pay()).toMatchObject({ state: "paid", sessionId: "named" });
    expect(await pay({ sessionId })).toMatchObject({ state: "paid", sessionId });
    expect(fake.charges().map(({ payer }) => payer)).toEqual(["named", sessionId]);
  });

  test("two step-ups and an allowance payment at once each charge their own payer", async () => {
    const { fake, pay, approvedSession } = testKite();
    const [first, second] = await Promise.all([approvedSession("1"), approvedSession("0.002")]);
    fake.set({ currentSessionId: first });
    await Promise.all([
      pay({ sessionId: first, quote: pricedAt("1") }),
      pay({ sessionId: second, quote: pricedAt("0.002") }),
      pay({ quote: pricedAt("0.50") }),
    ]);
    const paid = Object.fromEntries(fake.charges().map(({ payer, amount }) => [payer, amount]));
    expect(paid).toEqual({ [first]: "1.00", [second]: "0.002", allowance: "0.50" });
  });

  test("a session that expired after approval never falls back to the allowance", async () => {
    const { fake, pay, approvedSession } = testKite();
    const sessionId = await approvedSession();
    fake.change((books) => books.sessions.forEach((session) => (session.status = "expired")));
    expect((await pay({ sessionId })).state).toBe("not_paid");
    expect(fake.charges()).toEqual([]);
  });

  test.each<{ name: string; clearance: Partial<Clearance>; error: string }>([
    { name: "a body that reads as a flag", clearance: { order: orderOf({ body: -5 }) }, error: "--body" },
    { name: "a session that reads as a flag", clearance: { sessionId: "--use-allowance" }, error: "--session-id" },
    { name: "no URL", clearance: { order: { ...orderOf(), request: undefined } }, error: "has none" },
    { name: "an unreadable price with no step-up", clearance: { quote: UNREADABLE }, error: "step-up" },
  ])("refuses $name", async ({ clearance, error }) => {
    await expect(testKite().prepare(clearance)).rejects.toThrow(error);
  });

  test.each(["pretty", "two_objects", "noisy"] as const)("reads %s output", async (output) => {
    const { fake, pay } = testKite();
    fake.next("session execute", { output });
    expect((await pay()).state).toBe("paid");
  });

  test("brings back a body of several megabytes whole", async () => {
    const { fake, pay } = testKite();
    fake.next("session execute", { patch: { x402: { status_code: 200, response_body: "é".repeat(1_500_000) } } });
    expect((await pay()).response?.body).toMatchObject([{ length: 3_000_000 }]);
  });

  test("takes a missing hash from activity, and stays paid when that fails", async () => {
    const { fake, pay } = testKite();
    fake.next("session execute", { patch: { payment: null }, times: 2 });
    expect(await pay()).toMatchObject({ state: "paid", txHash: fake.charges()[0]?.txHash });
    fake.next("activity", { exit: 1, stdout: "" });
    expect(await pay()).toMatchObject({ state: "paid", txHash: undefined });
  });

  test("hides the agent's header values when kpass quotes them", async () => {
    const { fake, pay } = testKite();
    fake.next("session execute", { exit: 2, reply: { status: "error", error: "bad header value merchant-key-123" } });
    const { error } = await pay({ order: orderOf({ headers: { authorization: "Bearer merchant-key-123" } }) });
    expect(error).toBe("bad header value [hidden].");
  });

  test("a missing kpass paid nothing, which says nothing of an earlier attempt", async () => {
    const { rail, prepare } = testKite({}, { kpassBin: `${import.meta.dirname}/missing` });
    expect((await rail.send(await prepare(), "first")).state).toBe("not_paid");
    expect((await rail.send(await prepare(), "repeat")).state).toBe("unknown");
  });

  test("stuck step-ups and a slow payment delay no other payment, and end on close", async () => {
    const { fake, pay, ask, stepUp, close } = testKite();
    const ticket = await ask();
    fake.next("session status", { pause: "before", times: 100 });
    fake.next("session execute", { pause: "after", url: "https://slow.example/" });
    const looks = Array.from({ length: 100 }, () => stepUp.check(ticket));
    const slow = pay({ order: orderOf({ url: "https://slow.example/" }) });
    await expect.poll(() => fake.books().paused, PATIENT).toHaveLength(5);

    expect((await pay()).state).toBe("paid");
    await close();
    expect(await slow).toMatchObject({ state: "unknown", stillRunning: true });
    expect(new Set((await Promise.all(looks)).map(({ state }) => state))).toEqual(new Set(["pending"]));
    expect(fake.books().paused.filter(isAlive)).toEqual([]);
  });
});

describe("a price raised after the check", () => {
  test.each([
    { hasAmountFlag: true, pinned: /^yes/, expected: { state: "not_paid", errorCode: "amount_no_match" } },
    { hasAmountFlag: false, pinned: /^no/, expected: { state: "paid", amountMicros: 90e6 } },
  ])("with --amount $hasAmountFlag is $expected.state", async ({ hasAmountFlag, pinned, expected }) => {
    const { fake, rail, pay } = testKite({ hasAmountFlag, prices: { [INVOICE_URL]: "90" } });
    const [quote] = await Promise.all([rail.quote?.(orderOf()), rail.quote?.(orderOf())]);
    if (quote?.state !== "priced") throw new Error("expected a price");
    expect(quote).toMatchObject({ binding: hasAmountFlag, summary: { pinned: expect.stringMatching(pinned) } });
    expect(await pay({ quote })).toMatchObject(expected);
    expect(fake.calls("session execute --help")).toHaveLength(1);
  });

  test("offers at several prices are not pinned", async () => {
    const { rail } = testKite({}, { quote: async () => ({ ...pricedAt("9"), terms: { onePrice: false } }) });
    expect(await rail.quote?.(orderOf())).toMatchObject({ binding: false });
  });

  test("a failed look at --help pins nothing, and is not remembered", async () => {
    const { fake, rail } = testKite();
    fake.next("session execute --help", { exit: 1 });
    expect(await rail.quote?.(orderOf())).toMatchObject({ binding: false });
    expect(await rail.quote?.(orderOf())).toMatchObject({ binding: true });
  });

  test("an unreadable price is held to the step-up's cap", async () => {
    const { pay, approvedSession } = testKite({ prices: { [INVOICE_URL]: "9.01" } });
    const outcome = await pay({ quote: UNREADABLE, sessionId: await approvedSession("9") });
    expect(outcome).toMatchObject({ state: "not_paid", errorCode: "session_rule_exceeded" });
  });
});

describe("asking again", () => {
  test.each([true, false].flatMap((works) => ["signal", "half", "hang"].map((fault) => ({ works, fault }))))(
    "after $fault (charged: $works) there is one charge",
    async ({ works, fault }) => {
      const { fake, rail, prepare } = testKite();
      const prepared = await prepare();
      fake.next("session execute", fault === "hang" ? { works, pause: "after" } : { works, output: fault as "half" });
      const first = rail.send(prepared, "first");
      if (fault === "hang") {
        await expect.poll(() => fake.books().paused, PATIENT).toHaveLength(1);
        process.kill(fake.books().paused[0]!, "SIGKILL");
      }
      expect(await first).toMatchObject({ state: "unknown", stillRunning: true });
      expect(fake.charges()).toHaveLength(Number(works));

      expect((await rail.send(prepared, "repeat")).state).toBe("paid");
      expect(fake.charges()).toHaveLength(1);
      expect(fake.calls()[1]?.argv).toEqual(fake.calls()[0]?.argv);
    },
  );

  test.each([
    { twist: failure(7, "payment_not_settled"), state: "not_paid" },
    { twist: failure(6, "wallet_empty"), state: "unknown" },
  ])("$twist.reply.error_code on a repeat is $state", async ({ twist, state }) => {
    const { fake, rail, prepare } = testKite();
    fake.next("session execute", twist);
    expect((await rail.send(await prepare(), "repeat")).state).toBe(state);
  });

  test.each([
    { cap: "9", quote: pricedAt("9"), expected: { errorCode: "separate_session_used_up" } },
    { cap: "20", quote: UNREADABLE, expected: { error: expect.stringContaining("not sent again") } },
  ])("a lost reply on a $cap dollar step-up stays unknown, with one charge", async ({ cap, quote, expected }) => {
    const { fake, rail, prepare, approvedSession } = testKite();
    const prepared = await prepare({ sessionId: await approvedSession(cap), quote });
    fake.next("session execute", { output: "half" });
    await rail.send(prepared, "first");
    expect(await rail.send(prepared, "repeat")).toMatchObject({ state: "unknown", ...expected });
    expect(fake.charges()).toHaveLength(1);
  });

  test("a named session is repeated only while activity shows no charge to the URL", async () => {
    const { fake, rail, prepare } = testKite({ sessions: [NAMED] }, FROM_NAMED);
    const prepared = await prepare();
    fake.next("activity", { exit: 1, stdout: "" });
    expect((await rail.send(prepared, "repeat")).state).toBe("unknown");
    expect((await rail.send(prepared, "repeat")).state).toBe("paid");
    expect((await rail.send(prepared, "repeat")).state).toBe("unknown");
    expect(fake.charges()).toHaveLength(1);
  });

  test.each<{ name: string; twist: (id: string) => Twist }>([
    { name: "fails", twist: () => ({ exit: 1, stdout: "" }) },
    { name: "shows no usage", twist: (id) => ({ patch: { sessions: [{ id, status: "active" }] } }) },
    { name: "shows it in another shape", twist: (id) => ({ patch: { sessions: [{ session_id: id }] } }) },
  ])("a step-up with room for two charges is not repeated when the session list $name", async ({ twist }) => {
    const { fake, rail, prepare, approvedSession } = testKite();
    const sessionId = await approvedSession();
    const prepared = await prepare({ sessionId, quote: UNREADABLE });
    await rail.send(prepared, "first");
    fake.next("session list", twist(sessionId));
    expect((await rail.send(prepared, "repeat")).state).toBe("unknown");
    expect(fake.charges()).toHaveLength(1);
  });

  test("a step-up is repeated when its session is unspent, or its cap has room for one charge alone", async () => {
    const { fake, rail, prepare, approvedSession } = testKite();
    const roomy = await prepare({ sessionId: await approvedSession(), quote: UNREADABLE });
    expect((await rail.send(roomy, "repeat")).state).toBe("paid");
    fake.next("session list", { exit: 2, stdout: "" });
    expect((await rail.send(await prepare({ sessionId: await approvedSession() }), "repeat")).state).toBe("paid");
  });
});
