import { describe, expect, test } from "vitest";
import type { Charge as FakeCharge, Twist } from "@/e2e/fakes/kite/books.js";
import { INVOICE_URL, testKite } from "@/e2e/support/kite";
import type { RailEvidence } from "@/lib/payments/rail";
import { type Charge, ownCharge } from "./activity";

describe("whose charge it is", () => {
  const charge = (more: Partial<Charge> = {}) => ({ at: 50, amountMicros: 9, url: INVOICE_URL, txHash: "a", ...more });
  const twins = [charge(), charge({ txHash: "b" })];
  const stepUp = { sessionId: "s1", steppedUp: true };

  test.each([
    { name: "one match", charges: [charge()], found: "a" },
    { name: "none yet", charges: [] },
    { name: "another URL", charges: [charge({ url: `${INVOICE_URL}0` })] },
    { name: "another amount", charges: [charge({ amountMicros: 10 })] },
    { name: "too early", charges: [charge({ at: 9 })] },
    { name: "too late", charges: [charge({ at: 100 })] },
    { name: "two identical payments", charges: twins },
    { name: "two, one of them another payment's", charges: twins, otherPayments: [{ txHash: "A" }], found: "b" },
    { name: "one, which is another payment's", charges: [charge()], otherPayments: [{ txHash: "a" }] },
    { name: "one, which may be another payment's", charges: [charge()], otherPayments: [{}] },
    { name: "a known hash among twins", charges: twins, evidence: { txHash: "b" }, found: "b" },
    { name: "a known hash that is absent", charges: [charge()], evidence: { txHash: "b" } },
    { name: "another session", charges: [charge({ sessionId: "s2" })], request: stepUp },
    {
      name: "its own step-up session, at any amount",
      charges: [charge({ sessionId: "s1", amountMicros: 4 })],
      request: stepUp,
      otherPayments: [{}],
      found: "a",
    },
  ])("$name", ({ charges, request, evidence = {}, otherPayments = [], found }) => {
    const sent = { args: [], url: INVOICE_URL, priceMicros: 9, steppedUp: false, preparedAt: 0, ...request };
    expect(ownCharge(charges, sent, { startsAt: 10, endsAt: 100 }, { evidence, otherPayments })?.txHash).toBe(found);
  });
});

describe("a look-up", () => {
  const NOW = Date.parse("2027-03-17T10:20:00Z");
  const event = (more: Partial<FakeCharge> = {}): FakeCharge => ({
    ...{ payer: "allowance", key: "k", url: INVOICE_URL, method: "GET", amount: "9", txHash: "0xa", at: NOW },
    ...more,
  });
  const crowd = Array.from({ length: 120 }, (_, n) =>
    event({ url: "https://b.example/", txHash: `0x${n}`, at: NOW + 9 }),
  );

  async function lookUp(otherActivity: FakeCharge[], evidence: RailEvidence, twist: Twist = {}) {
    const { fake, rail, prepare } = testKite({ otherActivity });
    fake.next(evidence.paymentId ? "session updates" : "activity", twist);
    const outcome = await rail.lookup(await prepare(), { firstSentAt: NOW, evidence, otherPayments: [] });
    expect(fake.calls("session execute")).toEqual([]);
    return outcome;
  }

  test("reads the amount of a charge in USDG", async () => {
    expect(await lookUp([event({ asset: "USDG" })], {})).toMatchObject({ state: "paid", amountMicros: 9e6 });
  });

  test("finds a charge on the second page", async () => {
    const paid = { state: "paid", amountMicros: 9e6, txHash: "0xa", chain: "eip155:8453" };
    expect(await lookUp([...crowd, event()], {})).toMatchObject(paid);
  });

  test.each([
    { name: "a failed event", events: [event({ errorCode: "payment_not_settled" })], state: "unknown" },
    { name: "a failure that settled", events: [event({ errorCode: "payment_settled_unfulfilled" })], state: "paid" },
    { name: "a failing command", events: [event()], twist: { exit: 5 }, state: "unknown" },
    { name: "garbage", events: [event()], twist: { patch: { events: "none" } }, state: "unknown" },
  ])("with $name is $state", async ({ events, twist, state }) => {
    expect((await lookUp(events, {}, twist)).state).toBe(state);
  });

  // Kite does not document the reply of `session updates`, so these shapes are invented.
  const error = (error_code: string): Twist => ({ exit: 7, reply: { status: "error", error_code } });
  test.each([
    { name: "a timed-out wait", twist: {}, state: "held" },
    { name: "a failure", twist: { exit: 1, stdout: "" }, state: "held" },
    { name: "an unfamiliar success", twist: { reply: { status: "success", result: "refunded" } }, state: "held" },
    { name: "a refusal", twist: error("not_authenticated"), state: "held" },
    { name: "payment_not_settled", twist: error("payment_not_settled"), state: "not_paid" },
    { name: "payment_settled_unfulfilled", twist: error("payment_settled_unfulfilled"), state: "paid" },
    { name: "a charge in activity", events: [event()], state: "paid" },
  ])("of a held payment with $name is $state", async ({ events = [], twist, state }) => {
    expect((await lookUp(events, { paymentId: "pay_88" }, twist)).state).toBe(state);
  });
});
