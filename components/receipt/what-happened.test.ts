import { expect, test } from "vitest";
import { scriptedRail } from "@/e2e/support/ports";
import { enrol, routeCaller, withPasskey } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";
import { playNext } from "@/lib/demo/stage";
import { approveMany, feedback, recheck, resolve, stepUp } from "@/lib/http/routes/decisions";
import { OWNER } from "@/lib/identity/principal";
import { readPayee } from "@/lib/payees/records";
import { requirePayment } from "@/lib/payments/state/rows";
import { halt, resume } from "@/lib/safety/halt";
import { pauseAgent } from "@/lib/safety/agent-standing";
import { offersOn } from "./powers";
import { statusOf } from "./summary";
import { whatHappened, whatHappenedToAll } from "./what-happened";

async function setUp(options: Parameters<typeof testRuntime>[0] = { policy: { ownerMinUsd: 0.01 } }) {
  const world = await testRuntime({ env: GUARDED, ...options });
  const call = routeCaller(world.runtime, { token: TOKENS.owner });
  const approve = async (id: string) =>
    (await call(stepUp, { id, query: "?wait=30", json: { answer: "approved" } })).body;
  return { ...world, call, approve };
}

test("an approval's message says whether the payment was paid, parked or blocked", async () => {
  const { runtime, pay, approve } = await setUp();
  const [paid, parked] = [await pay({ amountUsd: 0.1 }), await pay({ amountUsd: 0.11 })];
  const blocked = await pay({ amountUsd: 0.12, agentId: "ops-agent" });
  expect(whatHappened(await approve(paid.id))).toEqual({ message: "Paid." });

  await pauseAgent(runtime, "ops-agent", OWNER);
  expect(whatHappened(await approve(blocked.id))).toEqual({
    message: expect.stringMatching(/^Not paid\. .*paused/),
    tone: "warn",
  });

  await halt(runtime, "owner");
  const receipt = await approve(parked.id);
  expect([whatHappened(receipt).message, statusOf(receipt)]).toEqual(["Approved, and waiting for Resume.", "parked"]);
});

test("one passkey approves many, and one whose terms have changed stays as it was", async () => {
  const { pay, call } = await setUp();
  const [first, second, third] = [
    await pay({ amountUsd: 0.1 }),
    await pay({ amountUsd: 0.11 }),
    await pay({ amountUsd: 0.12 }),
  ];
  const payments = [{ id: first.id }, { id: second.id, terms: "of another time" }, { id: third.id }];
  const { body } = await withPasskey(call, await enrol(call), approveMany, { query: "?wait=30", json: { payments } });
  expect(body.refused).toMatchObject([{ id: second.id }]);
  expect(whatHappenedToAll(body.receipts, [body.refused[0].error])).toEqual({
    message:
      "Paid: 2 payments. Unchanged: 1 payment. This payment has changed since you looked at it. Review it again.",
    tone: "bad",
  });
});

test("an unconfirmed payment is said to be so still, and is not offered as not paid while it can land", async () => {
  const { rail } = scriptedRail({ send: () => ({ state: "unknown", stillRunning: true }) });
  const { runtime, clock, pay, call } = await setUp({ ports: { rail } });
  const { id } = await pay();
  const { body } = await call(recheck, { id });
  expect(whatHappenedToAll([body, body])).toEqual({ message: "Still unconfirmed: 2 payments.", tone: "warn" });

  const { from } = offersOn(await requirePayment(runtime.db.read, id)).notPaid!;
  const markNotPaid = async () => (await call(resolve, { id, json: { answer: "not_paid" } })).body;
  clock.set(from! - 1);
  expect((await markNotPaid()).error).toBe(
    "This payment could still be paid for 1 more minute. Mark it not paid after that.",
  );
  clock.set(from!);
  expect(whatHappened(await markNotPaid())).toEqual({ message: "Marked not paid." });
});

test("a halt uses up no demo scene, and what it put off earns no trust by being called fine", async () => {
  const { runtime, pay, call } = await setUp({});
  await halt(runtime, "owner");
  await expect(playNext(runtime)).rejects.toThrow(/halted/);
  const { id } = await pay({ amountUsd: 20 });
  expect((await call(feedback, { id, json: { answer: "fine" } })).status).toBe(200);
  expect((await readPayee(runtime.db.read, "searchapi.example")).trust.cleanSignals).toBe(0);
  await resume(runtime, "owner");
  expect((await playNext(runtime)).intent.requestKey).toBe("demo-scene-1");
});
