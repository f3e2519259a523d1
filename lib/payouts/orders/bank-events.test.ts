import { expect, test } from "vitest";
import { answers } from "@/e2e/fakes/airwallex/faults";
import { payoutWorld, refusalOf } from "@/e2e/support/payouts";
import { bankEvents } from "@/lib/db/schema/payouts";
import { simulateBank } from "@/lib/demo/payouts/controls";
import { replacePayment } from "@/lib/payouts/lifecycle";
import { takeBankEvent } from "./bank-events";
import type { Reaction } from "@/lib/payouts/context";

const event = (id: string, transferId: string, claimedStatus: string) => ({
  id,
  name: `payout.transfer.${claimedStatus.toLowerCase()}`,
  transferId,
  claimedStatus,
});

test("a failure's webhooks make one recorded reaction, and Tripwire's own replacement makes none", async () => {
  const world = await payoutWorld();
  const heard: Reaction[] = [];
  world.payouts.reactionListeners.add((reaction) => heard.push(reaction));
  const incident = await world.open();
  await simulateBank(world.payouts, incident.incidentId, { status: "FAILED", failureType: "CHANNEL_TIMEOUT" });
  await replacePayment(world.payouts, incident);
  expect(heard).toMatchObject([{ incidentId: incident.incidentId, from: "wait", to: "replace" }]);
  const history = await world.history(incident);
  expect(history.find(({ type }) => type === "incident.reaction")?.data).toMatchObject({ event: heard[0]?.event });
  expect(history.filter(({ type }) => type === "webhook.received").map(({ data }) => data.outcome)).toEqual([
    "applied",
    "no_change",
    "no_change",
  ]);

  await world.payouts.db.write((tx) => tx.sql.delete(bankEvents));
  await world.move(incident, "FAILED", "CHANNEL_TIMEOUT");
  expect((await refusalOf(replacePayment(world.payouts, incident))).code).toBe("ledger_broken");
});

test("what an event claims is never applied", async () => {
  const world = await payoutWorld();
  const { payouts } = world;
  const incident = await world.open();
  const { id } = world.transfers()[0]!;
  const status = async () => (await world.file(incident)).attempts[0]?.bankStatus;
  await world.move(incident, "SENT");
  const sent = world.transfers()[0];
  expect(await takeBankEvent(payouts, event("1", id, "PAID"))).toBe("applied");
  expect(await takeBankEvent(payouts, event("2", "not-ours", "CANCELLED"))).toBe("unknown_transfer");
  expect(await status()).toBe("SENT");

  await world.move(incident, "PAID");
  await takeBankEvent(payouts, event("3", id, "PAID"));
  // A lagging read, from the same second as the one already held.
  world.inject(`GET /transfers/${id}`, answers(200, sent));
  expect(await takeBankEvent(payouts, event("4", id, "SENT"))).toBe("out_of_order");
  expect(await status()).toBe("PAID");
});

test("an event is taken once, and not at all until the bank could be read", async () => {
  const world = await payoutWorld();
  await world.move(await world.open(), "PAID");
  const paid = event("1", world.transfers()[0]!.id, "PAID");
  world.inject(`GET /transfers/${paid.transferId}`, answers(500, ""));
  await expect(takeBankEvent(world.payouts, paid)).rejects.toMatchObject({ code: "unavailable" });
  const outcomes = await Promise.all([1, 2].map(() => takeBankEvent(world.payouts, paid)));
  expect(outcomes.sort()).toEqual(["applied", "duplicate"]);
});
