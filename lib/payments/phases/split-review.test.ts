import { expect, test } from "vitest";
import { scriptedPanel, verdict } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { verifyLedger } from "@/lib/reports/verify";
import { cancelPayment } from "@/lib/payments/actions";

/** $10 paid, $10.50 waiting for the owner as a split, then three more parts from another agent. */
async function openSplit() {
  const { panel, seen } = scriptedPanel(() => verdict("escalate"));
  const world = await testRuntime({ ports: { panel }, policy: { allowanceUsd: 1000 } });
  await world.pay({ amountUsd: 10 });
  const lead = await world.pay({ amountUsd: 10.5 });
  const later = [];
  for (const amountUsd of [11, 8, 7]) later.push((await world.pay({ amountUsd, agentId: "ops-agent" })).id);
  const endings = () =>
    Promise.all(later.map(async (id) => world.receipt(id).then(({ code, status }) => code ?? status)));
  return { ...world, lead, endings, seen };
}

test("later parts wait for the open review, and share its decline", async () => {
  const { lead, endings, seen, answer } = await openSplit();
  expect(await endings()).toEqual(["pending_network", "pending_network", "pending_network"]);
  await answer(lead.id, "declined");
  expect([await endings(), seen.length]).toEqual([["declined", "declined", "declined"], 1]);
});

test("a pass restarts the sum, and the part that reaches the line again opens the next review", async () => {
  const { lead, endings, seen, answer, runtime } = await openSplit();
  await answer(lead.id, "approved");
  expect([await endings(), seen.length]).toEqual([["approved", "approved", "pending_human"], 2]);
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
});

test("cancelling the part under review frees none of the others from review", async () => {
  const { lead, endings, runtime, settle } = await openSplit();
  await cancelPayment(runtime, lead.id, "agent:research-agent");
  await settle();
  expect(await endings()).toEqual(["pending_human", "pending_network", "pending_network"]);
});

test("a blocked payment leaves the unreviewed sum", async () => {
  const { pay, answer } = await testRuntime({ policy: { ownerMinUsd: 15 } });
  const waiting = await pay({ amountUsd: 15 });
  await answer(waiting.id, "declined");
  expect((await pay({ amountUsd: 6 })).steps[0]!.codes).toEqual([]);
});
