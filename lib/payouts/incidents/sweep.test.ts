import { expect, test } from "vitest";
import { payoutWorld, type PayoutWorld, REASON } from "@/e2e/support/payouts";
import { HOUR, MINUTE, SECOND } from "@/lib/core/time";
import { fundReplacement } from "@/lib/payouts/lifecycle";
import { approveReplacement, reviewReplacement } from "./reviews";

async function readsIn(world: PayoutWorld, steps: number, stepMs: number) {
  const reads = () => world.sent(`GET /transfers/${world.liveTransfers()[0]!.id}`).length;
  const before = reads();
  for (let step = 0; step < steps; step++) await world.settle(stepMs);
  return reads() - before;
}

test("a transfer is read every minute on its way, and every ten once it is paid", async () => {
  const world = await payoutWorld();
  const incident = await world.open();
  expect(await readsIn(world, 3, MINUTE)).toBe(3);
  await world.settled(incident);
  await world.settle(MINUTE);
  expect(await readsIn(world, 10, MINUTE)).toBe(1);
});

test("a paid invoice whose conversion never settles is read calmly, and goes to the owner", async () => {
  const world = await payoutWorld();
  const { payouts } = world;
  world.account.configure({ conversionStatus: "SCHEDULED" });
  const incident = await world.shortOfEuros();
  const { incidentId } = incident;
  await fundReplacement(payouts, incident);
  await approveReplacement(payouts, incidentId, { ...(await reviewReplacement(payouts, incidentId)), reason: REASON });
  await world.settled(incident);
  await world.settle(MINUTE);
  expect.soft(await readsIn(world, 5, SECOND)).toBe(0);
  await world.settle(48 * HOUR);
  expect((await world.file(incident)).incident.needsOwner).toBe(true);
});

test("a replacement that nobody asks for reaches the owner once the settlement window has passed", async () => {
  const world = await payoutWorld();
  const incident = await world.failed();
  await world.settle(47 * HOUR);
  expect((await world.file(incident)).incident.needsOwner).toBe(false);
  await world.settle(HOUR);
  expect((await world.file(incident)).incident).toMatchObject({
    needsOwner: true,
    summary: { recommended: "replace" },
  });
});
