import { expect, test } from "vitest";
import { CREATE_TRANSFER, lostBefore } from "@/e2e/fakes/airwallex/faults";
import { payoutWorld, type PayoutWorld, REASON, refusalOf } from "@/e2e/support/payouts";
import { DAY, MINUTE } from "@/lib/core/time";
import { verifyLedger } from "@/lib/reports/verify";
import { addEvidence, escalateIncident } from "@/lib/payouts/incidents/actions";
import { closeIncident, replacePayment } from "@/lib/payouts/lifecycle";
import { readMetrics } from "@/lib/payouts/views/board";
import { readCertificate } from "./certificate";
import { releaseAttempt, resumeIncident, withdrawInvoice } from "@/lib/payouts/incidents/owner-actions";
import { approveReplacement, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { writeOffDifference } from "./write-off";

type Target = Awaited<ReturnType<PayoutWorld["open"]>>;

const writeOff = ({ payouts }: PayoutWorld, { incidentId }: Target, reason = REASON) =>
  writeOffDifference(payouts, incidentId, reason);

function editPayout({ account: { books } }: PayoutWorld, changes: object) {
  const line = books.list("line").findLast(({ transaction_type }) => transaction_type === "PAYOUT")!;
  books.put("line", line.id, { ...line, ...changes });
}

async function stateAfterADay(world: PayoutWorld, incident: Target) {
  await world.settle(DAY);
  const { state, needsOwner } = (await world.file(incident)).incident;
  return [state, needsOwner];
}

async function overcharged() {
  const world = await payoutWorld();
  const incident = await world.open("100.00");
  await world.settled(incident);
  editPayout(world, { net: -100.01 });
  await refusalOf(closeIncident(world.payouts, incident));
  return { world, incident };
}

test("a write-off ends the incident with no certificate, and the invoice stays paid and locked", async () => {
  const { world, incident } = await overcharged();
  const { payouts } = world;
  const { facts } = await writeOff(world, incident);
  expect(await stateAfterADay(world, incident)).toEqual(["written_off", false]);
  expect(await readCertificate(payouts, incident.incidentId)).toBeUndefined();
  expect(await readMetrics(payouts)).toMatchObject({ certified: 0, needsOwner: 0 });
  expect((await world.history(incident)).find(({ type }) => type === "incident.written_off")).toMatchObject({
    actor: "owner",
    text: expect.stringMatching(/not certified.*-\$100\.01, not -\$100\.00.*by phone/),
  });
  expect((await world.receipt(facts.incident.paymentId)).payment?.state).toBe("paid");
  await refusalOf(closeIncident(payouts, incident));
  await refusalOf(replacePayment(payouts, incident));
  await refusalOf(reviewReplacement(payouts, incident.incidentId));
  await refusalOf(withdrawInvoice(payouts, incident.incidentId, REASON));
  expect((await verifyLedger(payouts.engine)).ok).toBe(true);
});

test("a late return reopens a write-off", async () => {
  const { world, incident } = await overcharged();
  await writeOff(world, incident);
  await world.settle(20 * DAY);
  await world.move(incident, "FAILED", "CHANNEL_TIMEOUT");
  expect(await stateAfterADay(world, incident)).toEqual(["escalated", true]);
});

test("books that come to tie after a write-off can still be certified", async () => {
  const { world, incident } = await overcharged();
  await writeOff(world, incident);
  editPayout(world, { net: -100 });
  await resumeIncident(world.payouts, incident.incidentId, REASON);
  expect((await closeIncident(world.payouts, incident)).facts.incident.state).toBe("closed");
});

test("nothing is written off while it is unpaid, held, still being booked, tied or disputed", async () => {
  const world = await payoutWorld();
  const incident = await world.open("100.00");
  const why = async (reason?: string) => (await refusalOf(writeOff(world, incident, reason))).why;
  expect(await why("ok")).toContain("Write why");
  expect(await why()).toContain("Only an escalated");
  await escalateIncident(world.payouts, incident, REASON);
  expect(await why()).toContain("does not show the invoice paid");
  await world.move(incident, "PAID");
  expect(await why()).toContain("The hold ends");
  await world.settled(incident);
  expect(await why()).toContain("The books tie");
  editPayout(world, { status: "PENDING" });
  expect(await why()).toContain("still writing");
  world.clock.advance(2 * DAY);
  await addEvidence(world.payouts, incident, { claimsNonReceipt: true }, "Nothing arrived.");
  expect(await why()).toContain("disputes");
});

test.for(["FAILED", "CANCELLED"] as const)(
  "a transfer on other terms is written off only while paid: %s",
  async (status) => {
    const world = await payoutWorld();
    const { sandbox } = world.payouts;
    world.inject(CREATE_TRANSFER, (bank, request) => {
      Object.assign(request.body as object, { transfer_amount: "99.00" });
      return bank();
    });
    const incident = await world.open("100.00");
    const { id } = world.transfers()[0]!;
    expect((await refusalOf(writeOff(world, incident))).why).toContain("does not show the invoice paid");
    await sandbox?.moveTransfer(id, "PAID");
    await writeOff(world, incident);
    expect(await stateAfterADay(world, incident)).toEqual(["written_off", false]);
    world.account.books.put("transfer", id, { ...world.transfers()[0]!, status });
    expect(await stateAfterADay(world, incident)).toEqual(["escalated", true]);
  },
);

test("an invoice paid twice through a released attempt is written off once both transfers are paid", async () => {
  const world = await payoutWorld();
  const { payouts } = world;
  let land = async (): Promise<unknown> => undefined;
  world.inject(CREATE_TRANSFER, (bank, request) => {
    land = bank;
    return lostBefore(bank, request);
  });
  const incident = await world.open();
  const { incidentId } = incident;
  await escalateIncident(payouts, incident, REASON);
  expect((await refusalOf(writeOff(world, incident))).why).toContain("does not show the invoice paid");
  world.clock.advance(10 * MINUTE);
  await releaseAttempt(payouts, incidentId, REASON);
  await approveReplacement(payouts, incidentId, { ...(await reviewReplacement(payouts, incidentId)), reason: REASON });
  await land();
  await world.settled(incident);
  expect((await refusalOf(writeOff(world, incident))).why).toContain("turned up");
  for (const { id } of world.transfers()) await payouts.sandbox?.moveTransfer(id, "PAID");
  await writeOff(world, incident);
  expect(await stateAfterADay(world, incident)).toEqual(["written_off", false]);
});
