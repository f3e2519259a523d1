import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { answers, CREATE_TRANSFER, lostBefore } from "@/e2e/fakes/airwallex/faults";
import { PAYEES, payoutWorld, type PayoutWorld, REASON, refusalOf, twinOf } from "@/e2e/support/payouts";
import { DAY, HOUR, MINUTE } from "@/lib/core/time";
import { sealedSuppliers, suppliers } from "@/lib/db/schema/payouts";
import { paySampleInvoice, registerSampleSupplier } from "@/lib/demo/payouts/invoices";
import { isAsSealed } from "@/lib/ledger/seals";
import { escalateIncident } from "@/lib/payouts/incidents/actions";
import { fundReplacement, replacePayment } from "@/lib/payouts/lifecycle";
import { resumeIncident } from "@/lib/payouts/incidents/owner-actions";
import { approveFunding, approveReplacement, reviewFunding, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { registerSupplier, requireSupplier } from "@/lib/payouts/suppliers/suppliers";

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

  const { fingerprint, warnings, terms } = await reviewReplacement(payouts, incidentId);
  expect(warnings.join()).toContain("did not make it");
  // The review is the route's reply as it stands, and release 0.1.0 gave the field this name.
  expect(terms).toMatchObject({ strays: [expect.stringContaining("did not make it")] });
  expect((await refusalOf(approveReplacement(payouts, incidentId, { fingerprint }))).code).toBe("reason_required");
  await approveReplacement(payouts, incidentId, { fingerprint, reason: REASON });
  expect(world.liveTransfers()).toHaveLength(2);
});

/** A second name for the dollar supplier's account, on its beneficiary id or on another with another holder's name. */
async function registerAlias({ payouts, account }: PayoutWorld, id: string) {
  const { beneficiaryId: first } = await requireSupplier(payouts, PAYEES.USD);
  const beneficiaryId = id === "the same" ? first : twinOf(account, first);
  const alias = { payee: "billing-office.example", name: "Billing Office", currency: "USD" } as const;
  await registerSampleSupplier(payouts, alias, { nickname: "alias", beneficiaryId });
  return () => paySampleInvoice(payouts, { payee: alias.payee, reference: "inv 1", amount: "100.00" });
}

test.each(["the same", "another"])("a second name on %s beneficiary id is paid only in writing", async (id) => {
  const world = await payoutWorld();
  const payAlias = await registerAlias(world, id);
  await world.open("100.00");
  const { incidentId } = await payAlias();
  await world.settle(MINUTE);
  expect(world.liveTransfers()).toHaveLength(1);

  const { fingerprint, warnings } = await reviewReplacement(world.payouts, incidentId);
  expect(warnings).toEqual([expect.stringContaining(PAYEES.USD), "The incident is with a person."]);
  await approveReplacement(world.payouts, incidentId, { fingerprint, reason: REASON });
  expect(world.liveTransfers()).toHaveLength(2);
});

/** Release 0.1.0 stored no key for an account. */
async function storeKeys({ payouts }: PayoutWorld, keys: Record<string, string | null>) {
  for (const [payee, accountKey] of Object.entries(keys)) {
    const { registeredAt, ...supplier } = await requireSupplier(payouts, payee);
    await registerSupplier(payouts, { ...supplier, accountKey });
  }
}

test("a second name for an account that was stored without a key is not paid, though the bank lists the first no more", async () => {
  const world = await payoutWorld();
  await storeKeys(world, { [PAYEES.USD]: null });
  await world.open("100.00");
  world.clock.advance(60 * DAY);
  const payAlias = await registerAlias(world, "another");
  await payAlias();
  await world.settle(MINUTE);
  expect(world.liveTransfers()).toHaveLength(1);
});

test("a supplier that was edited by hand is not sealed again with its key", async () => {
  const world = await payoutWorld();
  await storeKeys(world, { [PAYEES.EUR]: null });
  const { db } = world.payouts;
  await db.write(({ sql }) => sql.update(suppliers).set({ name: "Edited" }).where(eq(suppliers.payee, PAYEES.EUR)));
  await world.open("100.00");
  expect(world.liveTransfers()).toHaveLength(1);
  expect(await isAsSealed(world.runtime, db.read, sealedSuppliers, PAYEES.EUR)).toBe(false);
});

test.each([
  ["the same", {}],
  ["another", { [PAYEES.USD]: null, "billing-office.example": "worked out otherwise" }],
])("of two names on %s beneficiary id that pass the search together, only one is paid", async (id, keys) => {
  const world = await payoutWorld();
  const payAlias = await registerAlias(world, id);
  await storeKeys(world, keys);
  // The wallets are read after the search and before the commit.
  world.inject("GET /balances/current", (bank) => payAlias().then(bank));
  const incident = await world.open("100.00");
  await world.settle(MINUTE);
  expect(world.liveTransfers()).toHaveLength(1);
  expect(await world.file(incident)).toMatchObject({ incident: { state: "escalated" }, attempts: [] });
});

test("a transfer under another name counts before the bank has it, and not once it is cancelled", async () => {
  const world = await payoutWorld();
  const payAlias = await registerAlias(world, "the same");
  world.inject(CREATE_TRANSFER, lostBefore);
  const first = await world.open("100.00");
  const second = await payAlias();
  await world.settle(MINUTE);
  expect(world.liveTransfers()).toMatchObject([{ reference: "INV-1" }]);

  await world.move(first, "FAILED", "CHANNEL_TIMEOUT");
  await world.decision(first);
  await resumeIncident(world.payouts, second.incidentId, REASON);
  await world.settle(MINUTE);
  await refusalOf(replacePayment(world.payouts, first));
  expect(world.liveTransfers()).toMatchObject([{ reference: "inv 1" }]);
});

test("next month's invoice for the same amount is paid, whatever else the bank lists for the supplier", async () => {
  const world = await payoutWorld();
  const { books } = world.account;
  await world.open("100.00");
  await payByHand(world, "Samples");
  const byHand = world.transfers().at(-1)!;
  books.put("transfer", byHand.id, { ...byHand, fee_currency: "XTS" as never });
  world.clock.advance(30 * DAY);
  const { incident, attempts } = await world.file(await world.open("100.00"));
  expect([incident.state, attempts.length]).toEqual(["open", 1]);
});

test("a first transfer waits out a bank that cannot be searched, and the owner is told meanwhile", async () => {
  const world = await payoutWorld();
  world.inject("GET /transfers", answers(503, "down"), Infinity);
  const incident = await world.open();
  await world.settle(HOUR);
  expect(await world.file(incident)).toMatchObject({ incident: { needsOwner: true }, attempts: [] });
  world.heal();
  await world.settle(MINUTE);
  expect(await world.file(incident)).toMatchObject({ incident: { needsOwner: false }, attempts: [{ state: "live" }] });
});

test("an invoice paid by hand while its request could not reach the bank is not sent again", async () => {
  const world = await payoutWorld();
  world.inject(CREATE_TRANSFER, lostBefore);
  const incident = await world.open();
  await payByHand(world, "INV-1");
  await world.settle(MINUTE);
  expect([(await world.file(incident)).incident.state, world.liveTransfers().length]).toEqual(["escalated", 1]);
});

test.each([
  ["is sent again past the transfer that it overrode", false, "open"],
  ["is not sent again past a newer one", true, "escalated"],
])("the owner's approval %s", async (_name, paidAgain, state) => {
  const world = await payoutWorld();
  await payByHand(world, "INV-1");
  const incident = await world.open();
  await world.settle(MINUTE);
  const { fingerprint } = await reviewReplacement(world.payouts, incident.incidentId);
  world.inject(CREATE_TRANSFER, lostBefore);
  await approveReplacement(world.payouts, incident.incidentId, { fingerprint, reason: REASON });
  if (paidAgain) await payByHand(world, "INV-1");
  await world.settle(MINUTE);
  expect([(await world.file(incident)).incident.state, world.liveTransfers().length]).toEqual([state, 2]);
});

test.each([
  [44, "escalated", 1],
  [46, "open", 2],
])(
  "an invoice that the database has forgotten, submitted %i days after it was paid, is %s",
  async (days, state, paid) => {
    const [before, restored] = [await payoutWorld(), await payoutWorld()];
    const { beneficiaryId } = (await before.file(await before.open())).incident;
    restored.payouts.bank = before.payouts.bank;
    const supplier = { payee: PAYEES.USD, name: "USD Supplier", currency: "USD" } as const;
    await registerSampleSupplier(restored.payouts, supplier, { nickname: "USD", beneficiaryId });
    for (const { clock } of [before, restored]) clock.advance(days * DAY);
    const { incident } = await restored.file(await restored.open());
    expect([incident.state, before.liveTransfers().length]).toEqual([state, paid]);
  },
);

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

test("a payment made by hand after a conversion was reviewed stops it", async () => {
  const world = await payoutWorld();
  const { incidentId } = await world.shortOfEuros();
  const { fingerprint } = await reviewFunding(world.payouts, incidentId);
  await payByHand(world, "INV-1", "EUR");
  world.account.setBalance({ minor: 101_163, currency: "EUR" });
  const approval = approveFunding(world.payouts, incidentId, { fingerprint, reason: REASON });
  expect((await refusalOf(approval)).why).toContain("did not make it");
  expect(world.conversions()).toEqual([]);
});

test("another caller's replacement, made while the bank is being searched, is not taken for an unmatched transfer", async () => {
  const world = await payoutWorld();
  const incident = await world.failed();
  world.inject("GET /transfers", (bank) => replacePayment(world.payouts, incident).then(bank));
  await refusalOf(replacePayment(world.payouts, incident));
  expect([(await world.file(incident)).incident.state, world.liveTransfers().length]).toEqual(["open", 1]);
});
