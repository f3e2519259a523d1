import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { PAYEES, payoutWorld, type PayoutWorld, REASON, refusalOf } from "@/e2e/support/payouts";
import { MINUTE } from "@/lib/common/time";
import { paySampleInvoice, registerSampleSupplier } from "@/lib/demo/payouts-invoices";
import { escalateIncident, fundReplacement, replacePayment } from "./actions";
import { resumeIncident } from "./owner-actions";
import { approveReplacement, reviewReplacement } from "./reviews";
import { requireSupplier } from "./suppliers";

async function payByHand({ payouts }: PayoutWorld, reference: string, currency: keyof typeof PAYEES = "USD") {
  const { beneficiaryId, method } = await requireSupplier(payouts, PAYEES[currency]);
  const order = { requestId: randomUUID(), beneficiaryId, method, reference, amount: { minor: 2500, currency } };
  await payouts.bank.createTransfer(order, async () => true);
}

test("an invoice that the bank has already paid gets no first transfer, unless the owner approves one in writing", async () => {
  const world = await payoutWorld();
  const { payouts } = world;
  await payByHand(world, "inv 1");
  const incident = await world.open();
  const { incidentId } = incident;
  await resumeIncident(payouts, incidentId, REASON);
  await world.settle(MINUTE);
  expect(await world.file(incident)).toMatchObject({ incident: { state: "escalated" }, attempts: [] });

  const { fingerprint, warnings } = await reviewReplacement(payouts, incidentId);
  expect(warnings.join()).toContain("did not make it");
  expect((await refusalOf(approveReplacement(payouts, incidentId, { fingerprint }))).code).toBe("reason_required");
  await approveReplacement(payouts, incidentId, { fingerprint, reason: REASON });
  expect(world.liveTransfers()).toHaveLength(2);
});

test("one account registered under two names is not paid the same invoice twice", async () => {
  const world = await payoutWorld();
  const { beneficiaryId } = (await world.file(await world.open("100.00"))).incident;
  const alias = { payee: "paper-billing.example", name: "Paper Billing", currency: "USD" } as const;
  await registerSampleSupplier(world.payouts, alias, { nickname: "alias", beneficiaryId });
  await paySampleInvoice(world.payouts, { payee: alias.payee, reference: "INV-1", amount: "100.00" });
  await world.settle(MINUTE);
  expect(world.liveTransfers()).toHaveLength(1);
});

test("a payment made by hand after the review voids it, even on an incident that was already escalated", async () => {
  const world = await payoutWorld();
  const incident = await world.failed();
  await escalateIncident(world.payouts, incident, "Asking the supplier.");
  const { fingerprint } = await reviewReplacement(world.payouts, incident.incidentId);
  await payByHand(world, "INV-1");
  const approval = approveReplacement(world.payouts, incident.incidentId, { fingerprint, reason: REASON });
  expect((await refusalOf(approval)).code).toBe("stale");
  expect(world.liveTransfers()).toHaveLength(1);
});

test("nothing is converted for an invoice that was paid by hand", async () => {
  const world = await payoutWorld();
  const incident = await world.shortOfEuros();
  await payByHand(world, "INV-1", "EUR");
  expect((await refusalOf(fundReplacement(world.payouts, incident))).why).toContain("did not make it");
  expect(world.conversions()).toEqual([]);
});

test("a rival's replacement, made while the bank is being searched, is not taken for a stray", async () => {
  const world = await payoutWorld();
  const incident = await world.failed();
  world.inject("GET /transfers", (bank) => replacePayment(world.payouts, incident).then(bank));
  await refusalOf(replacePayment(world.payouts, incident));
  expect([(await world.file(incident)).incident.state, world.liveTransfers().length]).toEqual(["open", 1]);
});
