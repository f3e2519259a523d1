import { expect, test } from "vitest";
import { gate, recordingNotifier, scriptedChecker, scriptedPanel, scriptedRail, verdict } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { DAY, MINUTE, SECOND } from "@/lib/core/time";
import { readState } from "@/lib/reports/state";
import { verifyLedger } from "@/lib/reports/verify";
import { answerStepUp, cancelPayment, giveFeedback } from "@/lib/payments/actions";
import { readPayee } from "@/lib/payees/records";
import { deliverDueAlerts } from "@/lib/alerts/delivery";
import type { PanelVerdict, Verdict } from "@/lib/payments/ports";
import type { Receipt } from "@/lib/payments/receipts/schema";

const path = ({ steps }: Receipt) => steps.map(({ tier, outcome }) => `${tier} ${outcome}`).join(", ");
const fails = () => Promise.reject(new Error("timed out"));

test.each([
  [5, "pass", "pass", "0 pass, 1 pass", "approved"],
  [5, "block", "pass", "0 pass, 1 block", "checker_blocked"],
  [5, "escalate", "pass", "0 pass, 1 escalate, 2 pass", "approved"],
  [5, "error", "escalate", "0 pass, 1 escalate, 2 escalate", "pending_human"],
  [25, "pass", "block", "0 pass, 1 pass, 2 block", "panel_blocked"],
  [25, "pass", "error", "0 pass, 1 pass, 2 escalate", "pending_human"],
] as const)("$%d with a checker's %s and a panel's %s", async (amountUsd, first, second, steps, ending) => {
  const { checker } = scriptedChecker(() => (first === "error" ? fails() : verdict(first)));
  const { panel } = scriptedPanel(() => (second === "error" ? undefined : verdict(second)));
  const { rail, sent } = scriptedRail();
  const { pay, runtime } = await testRuntime({
    ports: { checker, rail, panel: second === "error" ? { ...panel, submit: fails } : panel },
  });
  const receipt = await pay({ amountUsd });
  expect([path(receipt), receipt.code ?? receipt.status]).toEqual([steps, ending]);
  expect(sent).toHaveLength(ending === "approved" ? 1 : 0);
  expect((await readState(runtime, "owner", [])).spentUsd).toBe(receipt.status === "blocked" ? 0 : amountUsd);
});

test("a check that is not set up hands the payment to the owner, and no lower pass can pay it", async () => {
  const { panel, seen } = scriptedPanel(() => verdict("pass"));
  const { pay } = await testRuntime({ ports: { checker: undefined, panel } });
  const small = await pay({ amountUsd: 5 });
  expect([small.status, small.plannedTier, small.steps[1]!.codes, seen.length]).toEqual([
    "pending_human",
    3,
    ["check_not_configured"],
    0,
  ]);
  const large = await pay({ amountUsd: 25 });
  expect([large.status, path(large)]).toEqual(["pending_human", "0 pass, 1 escalate, 2 pass"]);
});

test("paid checks stop at the day's budget, however many arrive at once", async () => {
  const { checker, seen } = scriptedChecker(() => verdict("pass", 0.2), 0.2);
  const { submit, settle, receipt, pay } = await testRuntime({
    ports: { checker },
    policy: { checkBudgetUsdPerDay: 0.5 },
  });
  const submissions = await Promise.all([1, 2, 3, 4].map((amountUsd) => submit({ amountUsd })));
  await settle();
  expect(seen).toHaveLength(2);
  expect(await receipt(submissions[3]!.payment.id)).toMatchObject({
    status: "pending_human",
    steps: [{}, { codes: ["check_budget_spent"] }],
  });
  await settle(DAY);
  expect(await pay({ amountUsd: 1 })).toMatchObject({ status: "approved", verificationCostUsd: 0.2 });
});

test("the panel is polled across a restart, bought once, and a late verdict approves nothing", async () => {
  let answer: PanelVerdict | undefined = undefined;
  const { panel, seen } = scriptedPanel(() => answer);
  const first = await testRuntime({ ports: { panel } });
  const late = await first.pay({ amountUsd: 25 });
  await first.settle(170 * SECOND);
  const timely = await first.pay({ amountUsd: 26 });
  await first.runtime.close();
  answer = verdict("pass");
  const second = await testRuntime({ ports: { panel }, folder: first.folder, clock: first.clock });
  await second.settle(11 * SECOND);
  expect([(await second.receipt(late.id)).status, (await second.receipt(timely.id)).status]).toEqual([
    "pending_human",
    "approved",
  ]);
  expect(seen).toHaveLength(2);
});

test("a slow check delays no other payment, and a cancelled payment ignores its verdict", async () => {
  const slow = gate<Verdict>();
  const { checker, seen } = scriptedChecker(() => slow.opened);
  const { rail, sent } = scriptedRail();
  const { runtime, submit, receipt, settle } = await testRuntime({ ports: { checker, rail } });
  const waiting = await submit({ amountUsd: 5 });
  const quick = await submit();
  await expect.poll(async () => [(await receipt(quick.payment.id)).status, seen.length]).toEqual(["approved", 1]);
  await expect(cancelPayment(runtime, waiting.payment.id, "agent:x", "ops-agent")).rejects.toMatchObject({
    code: "not_found",
  });
  await expect(cancelPayment(runtime, quick.payment.id, "owner")).rejects.toMatchObject({ code: "wrong_state" });
  await cancelPayment(runtime, waiting.payment.id, "agent:research-agent", "research-agent");
  slow.open(verdict("pass"));
  await settle();
  expect([(await receipt(waiting.payment.id)).code, sent.length]).toEqual(["cancelled", 1]);
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
});

test("approving makes a payee known, and only a real sum earns trust", async () => {
  const { runtime, pay, answer } = await testRuntime({ policy: { ownerMinUsd: 0.01, newPayeeCapUsd: 1 } });
  const tides = { payee: "tides.example", payeeName: "Tides" };
  const clean = async () => (await readPayee(runtime.db.read, "tides.example")).trust.cleanSignals;
  expect((await pay({ ...tides, amountUsd: 2 })).code).toBe("over_new_payee_cap");
  expect((await answer((await pay(tides)).id, "approved")).status).toBe("approved");
  expect(await clean()).toBe(0);
  await answer((await pay({ ...tides, amountUsd: 25 })).id, "approved");
  expect(await clean()).toBe(1);
});

test("a decline is an incident; no answer is not, and frees the key", async () => {
  const { runtime, pay, answer, settle, receipt, clock } = await testRuntime({ policy: { ownerMinUsd: 0.01 } });
  const incidents = async () => (await readPayee(runtime.db.read, "searchapi.example")).trust.incidents;
  const slept = await pay({ requestKey: "k" });
  await expect(
    answerStepUp(runtime, slept.id, { answer: "approved", terms: "others", actor: "owner", how: "" }),
  ).rejects.toMatchObject({ code: "stale" });
  clock.advance(15 * MINUTE);
  await expect(answer(slept.id, "approved")).rejects.toMatchObject({ code: "wrong_state" });
  await settle();
  expect([(await receipt(slept.id)).code, await incidents()]).toEqual(["expired", 0]);
  const again = await pay({ requestKey: "k" });
  expect([(await answer(again.id, "declined")).code, await incidents()]).toEqual(["declined", 1]);
  await expect(answer(again.id, "approved")).rejects.toMatchObject({ code: "wrong_state" });
});

test("an agent cannot bury the owner: one alert for one reason, and a limit on what waits", async () => {
  const { notifier, alerts } = recordingNotifier();
  const { pay } = await testRuntime({ ports: { notifier }, policy: { ownerMinUsd: 0.01, maxWaitingPerAgent: 3 } });
  for (let n = 0; n < 3; n++) expect((await pay()).status).toBe("pending_human");
  expect((await pay()).code).toBe("too_many_waiting");
  expect((await pay({ agentId: "ops-agent", payee: "cloudhost.example" })).status).toBe("pending_human");
  expect((await pay({ amountUsd: 0.001 })).status).toBe("approved");
  expect(alerts.map(({ kind }) => kind)).toEqual(["needs_owner", "needs_owner"]);
});

test("one delivery sends every alert that is due, since a host's tick may be a minute from the next", async () => {
  const { notifier, alerts } = recordingNotifier();
  const { runtime, submit } = await testRuntime({ ports: { notifier }, policy: { ownerMinUsd: 0.01 } });
  for (let n = 0; n < 25; n++) await submit({ agentId: `agent-${n}`, payee: `vendor${n}.example` });
  await runtime.worker.settled();
  await deliverDueAlerts(runtime);
  expect(alerts).toHaveLength(25);
});

test("a webhook that times out holds a tick for one batch", async () => {
  let sends = 0;
  const send = () => {
    sends++;
    clock.advance(MINUTE);
    return fails();
  };
  const { runtime, submit, clock } = await testRuntime({
    ports: { notifier: { send } },
    policy: { ownerMinUsd: 0.01 },
    env: { TRIPWIRE_LOG_LEVEL: "silent" },
  });
  for (let n = 0; n < 25; n++) await submit({ agentId: `agent-${n}`, payee: `vendor${n}.example` });
  await runtime.tick();
  expect(sends).toBe(10);
});

test("the owner hears once of 80% and once of a limit, and a dead webhook is tried again", async () => {
  const { notifier, alerts } = recordingNotifier();
  let down = true;
  const flaky = { send: (alert: never) => (down ? fails() : notifier.send(alert)) };
  const { pay, settle } = await testRuntime({
    ports: { notifier: flaky },
    policy: { allowanceUsd: 0.3, perPaymentCapUsd: 0.3 },
    env: { TRIPWIRE_LOG_LEVEL: "silent" },
  });
  for (let n = 0; n < 6; n++) await pay();
  down = false;
  await settle(MINUTE);
  await settle(MINUTE);
  expect(alerts.map(({ kind }) => kind)).toEqual(["allowance_pressure", "limit_reached"]);
});

test("a reported problem sends the payee to the owner, tightens the agent, and marks the panel's record", async () => {
  const { runtime, pay, settle, answer } = await testRuntime();
  const paid = await pay({ amountUsd: 25 });
  await expect(giveFeedback(runtime, paid.id, "fine", "owner")).rejects.toMatchObject({ code: "wrong_state" });
  await giveFeedback(runtime, paid.id, "problem", "owner");
  await expect(giveFeedback(runtime, paid.id, "problem", "owner")).rejects.toMatchObject({ code: "wrong_state" });
  expect(await pay()).toMatchObject({ status: "pending_human", plannedTier: 3 });
  expect((await pay({ payee: "cloudhost.example", amountUsd: 0.5 })).plannedTier).toBe(1);
  await settle(30 * DAY);
  expect((await pay({ amountUsd: 0.5 })).plannedTier).toBe(0);

  const declined = await answer((await pay({ payee: "searchap1.example", amountUsd: 2 })).id, "declined");
  await giveFeedback(runtime, declined.id, "fine", "owner");
  expect((await readPayee(runtime.db.read, "searchap1.example")).trust.cleanSignals).toBe(1);
  expect((await readState(runtime, "owner", [])).calibration.panel).toEqual({
    passed_then_reported: 1,
    referred_then_declined: 1,
  });
});
