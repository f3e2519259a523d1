import { describe, expect, test } from "vitest";
import type { Twist } from "@/e2e/fakes/kite/books.js";
import { testKite } from "@/e2e/support/kite";
import { MINUTE } from "@/lib/core/time";
import { readAnswer } from "./reply";
import { stepUpAnswerOf } from "./step-up";

describe("asking the owner", () => {
  test("lets Kite bridge only up to the cost that the owner set", async () => {
    const { fake, ask } = testKite({}, { routingMicros: 250_000 });
    await ask("1");
    expect(fake.books().requests[0]?.delegation).toMatchObject({
      routing_enabled: true,
      routing_cost_cap_usd_micros: 250_000,
    });
  });

  test("opens a session for exactly this amount, in none of the agent's words, and sees it approved", async () => {
    const { fake, ask, stepUp } = testKite();
    const ticket = await ask("0.001");
    expect(fake.books().requests[0]?.delegation).toEqual({
      task: { summary: "$0.001 to acme.example, once (Tripwire pi_1)" },
      payment_policy: { max_amount_per_tx: "0.001", max_total_amount: "0.001", ttl_seconds: 900 },
      routing_enabled: false,
    });
    expect(await stepUp.check(ticket)).toEqual({ state: "pending" });
    const sessionId = fake.answer(ticket.requestId, "approved");
    expect(await stepUp.check(ticket)).toEqual({ state: "approved", sessionId });
    expect(fake.calls("session status")[0]?.argv.join(" ")).toContain(`${ticket.requestId} --wait --timeout 3`);
  });

  test.each([
    { cap: "9", state: "approved" },
    { cap: "90", state: "failed" },
  ])("an approval that only names its session, capped at $cap, is $state", async ({ cap, state }) => {
    const { fake, ask, stepUp } = testKite();
    const ticket = await ask(cap);
    fake.answer(ticket.requestId, "approved");
    fake.next("session status", { patch: { session: null } });
    expect((await stepUp.check({ ...ticket, amountMicros: 9e6 })).state).toBe(state);
  });

  test.each([
    { answer: "rejected", state: "declined" },
    { answer: "expired", state: "expired" },
  ] as const)("$answer is $state", async ({ answer, state }) => {
    const { fake, ask, stepUp } = testKite();
    const ticket = await ask();
    fake.answer(ticket.requestId, answer);
    expect(await stepUp.check(ticket)).toEqual({ state });
  });

  test("waits no longer than a quarter of an hour, whatever the link says", async () => {
    const { fake, ask, clock } = testKite();
    fake.next("session create", { patch: { expires_at: "2099-01-01T00:00:00Z" } });
    expect((await ask()).expiresAt).toBe(clock.now() + 15 * MINUTE);
  });

  test.each<{ name: string; twist: Twist }>([
    { name: "reuse_available", twist: { reply: { status: "success", reuse_available: true } } },
    { name: "allowance_available", twist: { reply: { status: "success", allowance_available: true } } },
    { name: "an http link", twist: { patch: { approval_url: "http://passport.example/approve" } } },
    { name: "an id that reads as a flag", twist: { patch: { request_id: "--wait" } } },
    { name: "a rate limit", twist: { exit: 5, reply: { status: "error", error: "Slow down" } } },
    { name: "half a reply", twist: { output: "half" } },
  ])("$name means that nobody was asked", async ({ twist }) => {
    const { fake, ask } = testKite();
    fake.next("session create", twist);
    await expect(ask()).rejects.toThrow("nobody was asked");
  });
});

describe("reading the answer", () => {
  const ticket = { requestId: "r1", approvalUrl: "https://passport.example/", expiresAt: 100, amountMicros: 60e6 };
  const approval = (session = {}, caps = {}) => ({
    status: "success",
    request_id: "r1",
    session: {
      id: "s1",
      status: "active",
      delegation: { payment_policy: { max_amount_per_tx: "60", max_total_amount: "60.00", ...caps } },
      ...session,
    },
  });

  test.each([
    { name: "an approval", reply: approval(), state: "approved" },
    { name: "an approval seen after the link's deadline", reply: approval(), now: 200, state: "approved" },
    { name: "another request", reply: { ...approval(), request_id: "r2" }, state: "failed" },
    { name: "two session ids", reply: { ...approval(), session_id: "s2" }, state: "failed" },
    { name: "a higher cap", reply: approval({}, { max_amount_per_tx: "60.01" }), state: "failed" },
    { name: "no total cap", reply: approval({}, { max_total_amount: undefined }), state: "failed" },
    { name: "an id that reads as a flag", reply: approval({ id: "--use-allowance" }), state: "failed" },
    { name: "a revoked session", reply: approval({ status: "revoked" }), state: "failed" },
    { name: "an expired session", reply: approval({ status: "expired" }), state: "expired" },
    { name: "a bare success", reply: { status: "success" }, state: "failed" },
    { name: "an approval with a failing exit", reply: approval(), exitCode: 1, state: "pending" },
    { name: "pending", reply: { status: "pending" }, now: 99, state: "pending" },
    { name: "pending at the deadline", reply: { status: "pending" }, now: 100, state: "expired" },
    { name: "status expired", reply: { status: "expired" }, state: "expired" },
    { name: "a lapsed sign-in", reply: { status: "error", error: "Not logged in" }, exitCode: 3, state: "pending" },
    { name: "a rate limit", reply: { status: "error" }, exitCode: 5, state: "pending" },
    { name: "garbage", reply: "approved", state: "pending" },
  ])("$name is $state", ({ reply, exitCode = 0, now = 0, state }) => {
    const answer = readAnswer("kpass", { state: "exited", exitCode, stdout: JSON.stringify(reply) });
    expect(stepUpAnswerOf(answer, ticket, now).state).toBe(state);
  });
});
