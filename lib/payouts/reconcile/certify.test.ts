import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { payoutWorld, type PayoutWorld, REASON, refusalOf } from "@/e2e/support/payouts";
import type { LineRecord } from "@/lib/adapters/airwallex/simulator/records";
import { DAY } from "@/lib/core/time";
import { certificates } from "@/lib/db/schema/payouts";
import { closeIncident, fundReplacement, replacePayment } from "@/lib/payouts/lifecycle";
import { readCertificate } from "./certificate";
import { approveReplacement, reviewReplacement } from "@/lib/payouts/incidents/reviews";

/** Failed, funded, replaced, paid and past its hold. */
async function fundedAndPaid(world: PayoutWorld) {
  const incident = await world.shortOfEuros();
  await fundReplacement(world.payouts, incident);
  await replacePayment(world.payouts, incident);
  await world.settled(incident);
  return incident;
}

function editLine({ account: { books } }: PayoutWorld, type: string, changes: Partial<LineRecord> | "remove") {
  const line = books.list("line").findLast(({ transaction_type }) => transaction_type === type)!;
  if (changes === "remove") books.remove("line", line.id);
  else books.put("line", line.id, { ...line, ...changes });
}

test("the certificate ties both transfers and both legs, and shows any later edit", async () => {
  const world = await payoutWorld();
  const { payouts } = world;
  const incident = await fundedAndPaid(world);
  // Both of these are other ways in which the bank may write the same books.
  editLine(world, "FEE", "remove");
  editLine(world, "PAYOUT", { fee: 13.37, net: -38.37 });
  editLine(world, "PAYOUT_REVERSAL", { transaction_type: "PAYOUT_FAILURE" });
  await closeIncident(payouts, incident);
  expect(await readCertificate(payouts, incident.incidentId)).toMatchObject({
    status: "valid",
    body: {
      received: { minor: 2500 },
      fees: { minor: 2674 },
      refunds: { minor: 2500 },
      netWalletMovement: { minor: -5174 },
      conversions: [{ lines: [{ net: { minor: -3031, currency: "USD" } }, { net: { minor: 2674, currency: "EUR" } }] }],
    },
  });
  await refusalOf(closeIncident(payouts, incident));
  await payouts.db.write((tx) => tx.sql.update(certificates).set({ body: { incidentId: incident.incidentId } }));
  expect((await readCertificate(payouts, incident.incidentId))?.status).toBe("altered");
});

test.each<[string, (world: PayoutWorld) => unknown, string]>([
  ["a leg is a cent short", (world) => editLine(world, "CONVERSION_BUY", { net: 26.73 }), "€26.73"],
  [
    "a fee is charged on the conversion",
    ({ account, conversions }) => account.post(conversions()[0]!.conversion_id, "FEE", { minor: -50, currency: "USD" }),
    "does not belong",
  ],
  ["the refund has not arrived", (world) => editLine(world, "PAYOUT_REVERSAL", "remove"), "refund has not reached"],
  ["the payout is a cent over", (world) => editLine(world, "PAYOUT", { net: -25.01 }), "-€38.38"],
  ["a line is pending", (world) => editLine(world, "PAYOUT", { status: "PENDING" }), "still PENDING"],
  ["a line is in another currency", (world) => editLine(world, "FEE", { currency: "USD" }), "does not belong"],
  [
    "the bank now says it failed",
    async (world) => world.payouts.sandbox?.moveTransfer(world.liveTransfers()[0]!.id, "FAILED"),
    "does not show the invoice paid",
  ],
  [
    "someone also paid it by hand",
    ({ payouts, account, transfers }) => {
      account.configure({ pageSize: 1 });
      const order = {
        requestId: randomUUID(),
        beneficiaryId: transfers()[0]!.beneficiary_id,
        method: "SWIFT",
        reference: "inv 1",
      } as const;
      return payouts.bank.createTransfer({ ...order, amount: { minor: 2500, currency: "EUR" } }, async () => true);
    },
    "did not make it",
  ],
])("nothing is certified when %s", async (_name, disturb, why) => {
  const world = await payoutWorld();
  const incident = await fundedAndPaid(world);
  await disturb(world);
  expect((await refusalOf(closeIncident(world.payouts, incident))).why).toContain(why);
  expect(await readCertificate(world.payouts, incident.incidentId)).toBeUndefined();
});

test("books that do not tie go to the owner: at once if the bank has finished, or else after the settlement window", async () => {
  const world = await payoutWorld();
  const stateAfterClosing = async (incident: Awaited<ReturnType<typeof world.open>>) => {
    await refusalOf(closeIncident(world.payouts, incident));
    await world.settle();
    const { state, needsOwner } = (await world.file(incident)).incident;
    return [state, needsOwner];
  };
  const overcharged = await world.open("100.00");
  await world.settled(overcharged);
  editLine(world, "PAYOUT", { net: -100.01 });
  expect(await stateAfterClosing(overcharged)).toEqual(["escalated", true]);

  const pending = await world.open();
  await world.settled(pending);
  editLine(world, "PAYOUT", { status: "PENDING" });
  expect(await stateAfterClosing(pending)).toEqual(["open", false]);
  world.clock.advance(2 * DAY);
  expect(await stateAfterClosing(pending)).toEqual(["escalated", true]);
});

test("a return days after the certificate is found by the sweep, revokes it and reopens the invoice", async () => {
  const world = await payoutWorld();
  const { payouts } = world;
  const incident = await world.open();
  const { incidentId } = incident;
  const receipt = async () => world.receipt((await world.file(incident)).incident.paymentId);
  await world.move(incident, "PAID");
  expect((await refusalOf(closeIncident(payouts, incident))).why).toContain("hold");
  await world.settled(incident);
  await closeIncident(payouts, incident);
  expect(await receipt()).toMatchObject({ status: "approved", payment: { state: "paid", incidentId } });

  await world.settle(20 * DAY);
  await world.move(incident, "FAILED", "CHANNEL_TIMEOUT");
  await world.settle(DAY);
  expect((await readCertificate(payouts, incidentId))?.status).toBe("revoked");
  expect((await receipt()).payment?.state).toBe("returned");
  await refusalOf(replacePayment(payouts, incident));

  await approveReplacement(payouts, incidentId, { ...(await reviewReplacement(payouts, incidentId)), reason: REASON });
  await world.settled(incident);
  await closeIncident(payouts, incident);
  expect((await readCertificate(payouts, incidentId))?.status).toBe("valid");
  expect((await receipt()).payment?.state).toBe("paid");
});
