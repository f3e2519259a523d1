import { parse } from "csv-parse/sync";
import { decodeJwt } from "jose";
import { expect, test } from "vitest";
import { CREATE_TRANSFER } from "@/e2e/fakes/airwallex/faults";
import { PAYEES, payoutWorld, REASON, refusalOf } from "@/e2e/support/payouts";
import { escalateIncident } from "@/lib/payouts/incidents/actions";
import { cancelTransfer } from "@/lib/payouts/incidents/owner-actions";
import { approveReplacement, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { submitOwnerInvoice } from "@/lib/payouts/invoices/owner-invoice";
import { outcomeOf } from "@/lib/payouts/invoices/receipts";
import { spanOf } from "@/lib/core/time";
import { proveStatement } from "@/lib/proofs/books";
import { receiptsCsv } from "@/lib/reports/csv";
import { readStatement } from "@/lib/reports/statement";
import { readNeedsYou } from "@/lib/reports/needs-you";
import { assessIncident, closeIncident, replacePayment } from "@/lib/payouts/lifecycle";
import { listCertificates, readCertificate } from "@/lib/payouts/reconcile/certificate";
import { draftStandardReply, settleDraft } from "@/lib/payouts/suppliers/drafts/drafts";
import { parseMail } from "@/lib/payouts/suppliers/inbox/mail";
import { addMessage, readMessage } from "@/lib/payouts/suppliers/inbox/messages";
import { readMetrics } from "./board";
import { readIncident } from "./incident";
import { readPayoutNeeds } from "./needs";
import { standingOf } from "./standing";

test("a short wallet reads as not paid, with what to do, until the transfer is made", async () => {
  const { payouts, account, open, file, receipt } = await payoutWorld();
  account.setBalance({ minor: 100_000, currency: "EUR" });
  const incident = await open("2000.00", "EUR");
  const { incidentId } = incident;
  const result = async () => (await receipt((await file(incident)).incident.paymentId)).payment;
  async function approve() {
    const { fingerprint } = await reviewReplacement(payouts, incidentId);
    return standingOf(await approveReplacement(payouts, incidentId, { fingerprint, reason: REASON }));
  }
  expect(await result()).toMatchObject({ errorCode: "not_sent" });
  expect((await readIncident(payouts, incidentId)).ownerBlockers.replace.join()).toMatch(
    /EUR wallet.*Add at least €1,000.00/,
  );
  expect(await approve()).toEqual({ tone: "warn", message: expect.stringMatching(/^Not paid: the wallet is short/) });

  account.setBalance({ minor: 900_000, currency: "EUR" });
  expect(await approve()).toEqual({ tone: "good", message: "€2,000.00 is on its way." });
  expect((await result())?.errorCode).toBeUndefined();
  expect(standingOf(await cancelTransfer(payouts, incidentId, REASON)).message).toContain("the owner asked the bank");
});

test("unread mail needs a person and stops a certificate, and a later dispute reopens the work", async () => {
  const { payouts, open, settled, decision } = await payoutWorld();
  const incident = await open();
  const { incidentId } = incident;
  const add = (text: string) => addMessage(payouts, incident, { text });
  const read = ({ id }: { id: string }) => readMessage(payouts, incident, { messageId: id, reader: undefined });
  await settled(incident);
  const thanks = await add("Thank you.");
  expect(await readPayoutNeeds(payouts.db.read, 5)).toMatchObject({
    total: 1,
    needs: [{ kind: "mail", id: incidentId }],
  });
  expect((await refusalOf(closeIncident(payouts, incident))).why).toContain("unread");
  await read(thanks);
  await closeIncident(payouts, incident);

  await read(await add("We have not received the payment."));
  expect(await decision(incident)).toMatchObject({
    recommended: "send_proof",
    allowed: expect.arrayContaining(["send_proof"]),
  });
  const [first] = await listCertificates(payouts.db.read, incidentId);
  expect((await readCertificate(payouts, incidentId, first?.id))?.status).toBe("revoked");
});

test("a person can ask for a reply in any state, and again after discarding it", async () => {
  const { payouts, open, move } = await payoutWorld();
  const incident = { ...(await open()), actor: "owner" };
  const first = await draftStandardReply(payouts, incident);
  expect((await draftStandardReply(payouts, incident)).id).toBe(first.id);
  await settleDraft(payouts, incident, first.id, "discarded");
  expect(await draftStandardReply(payouts, incident)).toMatchObject({ state: "waiting", words: first.words });
  await move(incident, "FAILED", "DUPLICATION_RETURN");
  await escalateIncident(payouts, incident, REASON);
  expect((await draftStandardReply(payouts, incident)).facts.at(-1)).toBe("Status: no transfer is on its way");
});

test("an escalated invoice is offered a certificate if its books tie, and else a write-off", async () => {
  const { payouts, open, settled, account, transfers } = await payoutWorld();
  const incident = await open();
  await settled(incident);
  await escalateIncident(payouts, incident, REASON);
  async function offered() {
    const { ownerBlockers } = await readIncident(payouts, incident.incidentId);
    return (["certify", "write-off"] as const).filter((action) => ownerBlockers[action].length === 0);
  }
  expect(await offered()).toEqual(["certify"]);
  account.post(transfers()[0]!.id, "ADJUSTMENT", { minor: -50, currency: "USD" });
  expect(await offered()).toEqual(["write-off"]);
});

test("a lookalike reference waits for the owner, and then each invoice is paid once and certified", async () => {
  const world = await payoutWorld();
  const { payouts } = world;
  async function enter(reference: string, amount: string) {
    const { payment } = await submitOwnerInvoice(payouts, { payee: PAYEES.USD, reference, amount });
    await world.settle();
    return payment.id;
  }
  const [first, second] = [await enter("INV-1-23", "61.00"), await enter("INV-12-3", "740.00")];
  expect(JSON.stringify((await world.receipt(second)).steps)).toContain(first);
  expect((await readPayoutNeeds(payouts.db.read, 5)).needs).toMatchObject([
    { kind: "approval", id: second, amount: "$740.00" },
  ]);
  await world.answer(second, "approved");
  expect([await enter("inv 12/3", "740"), await enter("INV123", "61")]).toEqual([second, first]);
  await expect(enter("INV-1-23", "62.00")).rejects.toThrow(/INV-1-23 was entered on .* for \$61.00/);

  expect(world.transfers()).toHaveLength(2);
  for (const id of [first, second]) {
    const incident = { incidentId: (await world.receipt(id)).payment!.incidentId!, actor: "owner" };
    await world.settled(incident);
    expect(standingOf(await closeIncident(payouts, incident)).message).toContain("certified");
  }
});

test("a transfer paid on other terms reads as paid on those terms", async () => {
  const { payouts, inject, open, transfers, receipt } = await payoutWorld();
  inject(CREATE_TRANSFER, (bank, request) => {
    Object.assign(request.body as object, { transfer_amount: "99.00" });
    return bank();
  });
  const { incidentId } = await open("100.00");
  await payouts.sandbox?.moveTransfer(transfers()[0]!.id, "PAID");
  const assessment = await assessIncident(payouts, incidentId);
  expect(standingOf(assessment).message).toMatch(/of \$99.00 as PAID/);
  expect((await receipt(assessment.facts.incident.paymentId)).amounts.paidUsd).toBe(99);
});

test("fees count against the allowance, and an invoice is held back only while it is unpaid", async () => {
  const { runtime, payouts, open, failed, move } = await payoutWorld({ limits: { allowanceUsd: 150 } });
  const incident = await open("100.00", "EUR");
  await refusalOf(replacePayment(payouts, incident));
  expect(await readMetrics(payouts)).toMatchObject({ feeMicros: 15_160_000, heldBackMicros: 0 });
  await expect(failed("CHANNEL_TIMEOUT", "30.00")).rejects.toThrow(/over_allowance/);
  await move(incident, "FAILED", "CHANNEL_TIMEOUT");
  await assessIncident(payouts, incident.incidentId);
  expect((await readMetrics(payouts)).heldBackMicros).toBe(113_370_000);
  await replacePayment(payouts, incident);
  expect(await readMetrics(payouts)).toMatchObject({ feeMicros: 30_320_000, heldBackMicros: 0 });
  const statement = await readStatement(payouts.db.read, spanOf("month", payouts.clock.now()));
  expect(statement.bankFeeMicros).toBe(30_320_000);
  const { jws } = await proveStatement(runtime, spanOf("month", payouts.clock.now()));
  expect(decodeJwt(jws).bankFeesUsd).toBe(30.32);
  const csv = await new Response(receiptsCsv(payouts.db.read, {}, "owner")).text();
  expect(parse(csv, { columns: true, bom: true })).toMatchObject([{ bank_fees_usd: "" }, { bank_fees_usd: "30.32" }]);
});

test("mail with a broken Content-Type is read, or refused with the cause", async () => {
  const mail = (type: string) =>
    parseMail(
      Buffer.from(
        `From: a@paper.example\r\nSubject: News\r\nContent-Type: ${type}\r\n\r\nOur bank details have changed.\r\n`,
      ),
    );
  expect((await mail("text")).text).toBe("Our bank details have changed.");
  await expect(mail('multipart/mixed; boundary="x"')).rejects.toThrow(/does not match its Content-Type/);
});

test("an invoice that may be a repeat is never among those that are approved together", async () => {
  const { payouts, pay } = await payoutWorld({ policy: { ownerMinUsd: 50 } });
  for (const [reference, amount] of Object.entries({ A: "100", B: "200", C: "100", D: "200" }))
    await pay({ payee: "paper.example", amountUsd: amount, invoice: { reference, amount, currency: "USD" } });
  const { approvals } = await readNeedsYou(payouts.db.read);
  expect(approvals.map((group) => group.map(({ intent }) => intent.invoice?.reference).join())).toEqual([
    "A,B",
    "C",
    "D",
  ]);
});

test("a transfer that turns up on other terms does not hide the one that was paid as asked", async () => {
  const { open, settled, file } = await payoutWorld();
  const incident = await open("100.00");
  await settled(incident);
  const paid = await file(incident);
  const withStray = (status: "PAID" | "FAILED") => {
    const amount = { minor: 9900, currency: "USD" } as const;
    const otherTerms = [{ shortReference: "P-2", status, amount, valueMicros: 99_000_000, toOtherAccount: false }];
    const stray = { ...paid.attempts[0]!, state: "abandoned" as const, bankStatus: null, otherTerms };
    return outcomeOf({ ...paid, attempts: [stray, ...paid.attempts] });
  };
  expect(withStray("PAID")).toMatchObject({ state: "paid", amountMicros: 199_000_000 });
  expect(withStray("FAILED")).toMatchObject({ state: "paid" });
});
