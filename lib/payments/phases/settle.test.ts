import { expect, test } from "vitest";
import { PAYEES, payoutWorld } from "@/e2e/support/payouts";
import { gate, priced, recordingNotifier, scriptedRail } from "@/e2e/support/ports";
import { type TestRuntime, testRuntime } from "@/e2e/support/runtime";
import { usd } from "@/lib/core/money/usd";
import { HOUR, MINUTE, SECOND } from "@/lib/core/time";
import { recheckPayment, resolvePayment } from "@/lib/payments/actions";
import type { RailOutcome } from "@/lib/payments/rail";
import { LEASE_MS } from "@/lib/payments/state/payment";
import { readState } from "@/lib/reports/state";
import { verifyLedger } from "@/lib/reports/verify";
import { halt, resume } from "@/lib/safety/halt";

const spent = async ({ runtime }: TestRuntime) => (await readState(runtime, "owner", [])).spentUsd;

async function paying(script: Parameters<typeof scriptedRail>[0]) {
  const scripted = scriptedRail(script);
  const { notifier, alerts } = recordingNotifier();
  return { ...scripted, alerts, ...(await testRuntime({ ports: { rail: scripted.rail, notifier } })) };
}

test.each<[string, () => RailOutcome, string, string, number]>([
  ["a refusal", () => ({ state: "not_paid" }), "blocked", "not_paid", 0],
  ["no answer", () => ({ state: "unknown" }), "payment_unknown", "unknown", 0.1],
  ["a hold", () => ({ state: "held" }), "payment_unknown", "held", 0.1],
  ["a throw", () => JSON.parse("{"), "payment_unknown", "unknown", 0.1],
])("%s from the rail", async (_name, send, status, state, counted) => {
  const world = await paying({ send });
  expect(await world.pay()).toMatchObject({ status, payment: { state, executed: false } });
  await world.settle(HOUR);
  expect([await spent(world), world.sent.length]).toEqual([counted, 1]);
});

test("an unknown payment alerts, sends its repeat to the owner, and settles by look-up", async () => {
  const world = await paying({ send: () => ({ state: "unknown", ref: "r1", error: "lost" }) });
  const { id } = await world.pay();
  expect((await world.pay()).steps[0]!.codes).toEqual(["repeat_of_unknown"]);
  expect(world.alerts[0]!.kind).toBe("unconfirmed");
  world.script.lookup = () => ({ state: "paid", txHash: "0x1" });
  await world.settle(SECOND);
  const { status, payment } = await world.receipt(id);
  expect([status, payment?.ref, payment?.txHash, payment?.error]).toEqual(["approved", "r1", "0x1", undefined]);
});

test("asking again sends the very same request, but not under a halt and never for a held payment", async () => {
  const world = await paying({ send: (attempt) => ({ state: attempt === "first" ? "unknown" : "held" }) });
  const { id } = await world.pay();
  const recheck = () => recheckPayment(world.runtime, id, "owner").then(() => world.settle());
  await halt(world.runtime, "owner");
  await recheck();
  expect(world.sent).toHaveLength(1);
  await resume(world.runtime, "owner");
  await recheck();
  await recheck();
  expect(world.sent).toEqual([world.sent[0], { request: world.sent[0]!.request, attempt: "repeat" }]);
});

test("asking again on a session only looks, until the first call can no longer land", async () => {
  const world = await paying({ send: () => ({ state: "unknown", stillRunning: true, sessionId: "s1" }) });
  const { id } = await world.pay();
  const recheck = () => recheckPayment(world.runtime, id, "owner").then(() => world.settle());
  await world.settle(MINUTE - 1);
  await recheck();
  expect(world.sent).toHaveLength(1);
  await world.settle(1);
  await recheck();
  expect(world.sent).toHaveLength(2);
});

test.each(["not_paid", "paid"] as const)("an invoice that payouts has taken on cannot be marked %s", async (answer) => {
  const world = await payoutWorld();
  const rail = world.runtime.ports.invoiceRail!;
  world.runtime.ports.invoiceRail = {
    ...rail,
    send: (...call) => rail.send(...call).then(() => ({ state: "unknown" })),
  };
  const invoice = { reference: "INV-1", amount: "500.00", currency: "USD" };
  const { id, status } = await world.pay({ payee: PAYEES.USD, amountUsd: 500, invoice });
  expect([status, world.transfers().length]).toEqual(["payment_unknown", 1]);
  await expect(resolvePayment(world.runtime, id, answer, "owner")).rejects.toThrow(/Payouts page/);
  await world.settle(SECOND);
  expect((await world.receipt(id)).status).toBe("paying");
});

test("nobody can mark a payment not paid while it could land, and late proof is booked", async () => {
  const world = await paying({ send: () => ({ state: "unknown", stillRunning: true }) });
  const { id } = await world.pay();
  const notPaid = () => resolvePayment(world.runtime, id, "not_paid", "owner");
  await world.settle(MINUTE - 1);
  await expect(notPaid()).rejects.toThrow(/could still be paid/);
  await world.settle(1);
  await notPaid();
  expect([(await world.receipt(id)).code, await spent(world)]).toEqual(["payment_failed", 0]);
  await expect(recheckPayment(world.runtime, id, "owner")).rejects.toMatchObject({ code: "wrong_state" });
  world.script.lookup = () => ({ state: "paid" });
  await world.settle(MINUTE);
  expect([(await world.receipt(id)).status, await spent(world), world.alerts.at(-1)!.kind]).toEqual([
    "approved",
    0.1,
    "paid_late",
  ]);
  expect(await verifyLedger(world.runtime)).toMatchObject({ ok: true });
});

test("a live authorization bars 'not paid' even after a clear answer; 'paid' is always open", async () => {
  const world = await paying({ send: () => ({ state: "unknown" }), validUntil: Date.parse("2028-01-01") });
  const { id } = await world.pay();
  await expect(resolvePayment(world.runtime, id, "not_paid", "owner")).rejects.toThrow(/for 290 more days/);
  await resolvePayment(world.runtime, id, "paid", "owner");
  expect(await world.receipt(id)).toMatchObject({ status: "approved", payment: { resolvedBy: "owner" } });
});

test("an overcharge is counted in full, alerts, and sends the payee to the owner", async () => {
  const world = await paying({
    quote: () => priced(0.05, { binding: false }),
    send: () => ({ state: "paid", amountMicros: usd(7) }),
  });
  await world.pay();
  expect([await spent(world), world.alerts[0]!.kind]).toEqual([7, "overcharged"]);
  expect((await world.pay()).steps[0]!.codes).toEqual(["payee_reported"]);
});

/** One worker hangs in the rail's call until its lease runs out, and another takes over. */
async function takenOver(resendIsSafe: boolean, beforeTakeover?: (world: TestRuntime) => Promise<void>) {
  const hanging = gate<RailOutcome>();
  const first = await paying({
    resendIsSafe,
    send: (attempt) => (attempt === "first" ? hanging.opened : { state: "paid" }),
  });
  const { payment } = await first.submit();
  const second = await testRuntime({ ports: { rail: first.rail }, folder: first.folder, clock: first.clock });
  await beforeTakeover?.(second);
  await second.settle(LEASE_MS);
  const wake = (outcome: RailOutcome) => (hanging.open(outcome), first.settle());
  return { second, wake, sent: first.sent, status: async () => (await second.receipt(payment.id)).status };
}

test("an interrupted send is unknown, not repeated; the stalled worker's proof of payment still counts", async () => {
  const { wake, sent, status } = await takenOver(false);
  expect([await status(), sent.length]).toEqual(["payment_unknown", 1]);
  await wake({ state: "paid" });
  expect(await status()).toBe("approved");
});

test("a session named only in the saved request also holds back a repeat", async () => {
  const { rail, sent } = scriptedRail({ send: () => ({ state: "unknown", stillRunning: true }) });
  const prepare: typeof rail.prepare = async (clearance) => {
    const { sign } = await rail.prepare(clearance);
    return { state: "ready", sign: async () => ({ ...(await sign()), sessionId: "s1" }) };
  };
  const world = await testRuntime({ ports: { rail: { ...rail, prepare } } });
  await recheckPayment(world.runtime, (await world.pay()).id, "owner");
  await world.settle();
  expect(sent).toHaveLength(1);
});

test("where a repeat is safe it is the saved request, and the stalled worker can no longer write", async () => {
  const { wake, sent, status, second } = await takenOver(true);
  await wake({ state: "not_paid" });
  expect([await status(), sent[1]!.request, await spent(second)]).toEqual(["approved", sent[0]!.request, 0.1]);
});

test("a halt parks a resend", async () => {
  const { wake, sent, status, second } = await takenOver(true, ({ runtime }) => halt(runtime, "owner"));
  expect(sent).toHaveLength(1);
  await resume(second.runtime, "owner");
  await second.settle();
  expect(await status()).toBe("approved");
  await wake({ state: "unknown" });
});
