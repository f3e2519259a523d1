import { expect, test } from "vitest";
import { answers, CREATE_TRANSFER } from "@/e2e/fakes/airwallex/faults";
import { PAYEES, payoutWorld, REASON, refusalOf } from "@/e2e/support/payouts";
import { DAY, MINUTE } from "@/lib/core/time";
import { replacePayment } from "@/lib/payouts/lifecycle";
import { withdrawInvoice } from "@/lib/payouts/incidents/owner-actions";

const bill = (reference: string, amount = "500.00", more: object = {}) => ({
  payee: PAYEES.USD,
  amountUsd: amount,
  invoice: { reference, amount, currency: "USD" },
  ...more,
});
const inEuros = (reference: string, amountUsd: number) => ({
  payee: PAYEES.EUR,
  amountUsd,
  invoice: { reference, amount: "100.00", currency: "EUR" },
});

test("one supplier and reference is one transfer, whatever the key, case or punctuation", async () => {
  const world = await payoutWorld();
  const spellings = ["INV-0042", "inv 0042", "Inv/0042."];
  const submitted = await Promise.all(
    spellings.map((reference) => world.submit(bill(reference, "500.00", { requestKey: reference }))),
  );
  await world.settle();
  expect(new Set(submitted.map(({ payment }) => payment.id)).size).toBe(1);
  expect(world.transfers()).toMatchObject([{ transfer_amount: 500, reference: "INV-0042" }]);
  expect((await world.receipt(submitted[0]!.payment.id)).status).toBe("paying");
});

test("an invoice that does not fit its supplier or its ceiling is blocked", async () => {
  const world = await payoutWorld();
  const codeOf = async (intent: Record<string, unknown>) => (await world.pay(intent)).code;
  expect(await codeOf(bill("A", "5.00", { payee: "cloudhost.example" }))).toBe("rail_not_configured");
  expect(await codeOf(bill("B", "5.00", { payee: PAYEES.EUR }))).toBe("payment_failed");
  expect(await codeOf(bill("C", "5.001"))).toBe("payment_failed");
  expect(await codeOf(bill("D", "10000.01"))).toBe("over_payment_cap");
  expect(await codeOf(inEuros("E", 113.36))).toBe("price_above_amount");
  expect(world.transfers()).toEqual([]);
  await world.pay(inEuros("E", 113.37));
  expect(world.transfers()).toHaveLength(1);
});

test("the same amount within 45 days goes to the owner beside the earlier invoice, even when both arrive together", async () => {
  const world = await payoutWorld();
  const together = await Promise.all([world.submit(bill("A")), world.submit(bill("B"))]);
  await world.settle();
  const [first, second] = await Promise.all(together.map(({ payment }) => world.receipt(payment.id)));
  expect([first?.status, second?.status]).toEqual(["paying", "pending_human"]);
  expect(second?.steps[0]?.detail?.similar_invoice).toMatchObject({ paymentId: first?.id, reference: "A" });
  await world.answer(second!.id, "declined");
  world.clock.advance(45 * DAY - MINUTE);
  const late = await world.pay(bill("C"));
  expect(late.status).toBe("pending_human");
  await world.answer(late.id, "declined");
  world.clock.advance(2 * MINUTE);
  expect((await world.pay(bill("D"))).steps[0]?.codes).not.toContain("similar_invoice");
});

test("a rate that rose while the owner thought it over stops the payment", async () => {
  const world = await payoutWorld({ policy: { ownerMinUsd: 50 } });
  const { id } = await world.pay(inEuros("A", 115));
  world.account.configure({ dollarRates: { USD: 1, EUR: 1.2 } });
  expect(await world.answer(id, "approved")).toMatchObject({
    status: "blocked",
    payment: { errorCode: "price_above_amount" },
  });
  expect(world.transfers()).toEqual([]);
});

test("a replacement is counted once, and a withdrawal frees the allowance and is remembered", async () => {
  const world = await payoutWorld({ limits: { allowanceUsd: 1000 }, policy: { allowanceUsd: 1, perPaymentCapUsd: 1 } });
  const incident = await world.failed("CHANNEL_TIMEOUT", "500.00");
  await replacePayment(world.payouts, incident);
  expect((await world.pay(bill("A", "300.00"))).status).toBe("paying");
  expect((await world.pay(bill("B", "200.01"))).code).toBe("over_allowance");

  await refusalOf(withdrawInvoice(world.payouts, incident.incidentId, REASON));
  await world.move(incident, "FAILED", "DUPLICATION_RETURN");
  const { facts } = await withdrawInvoice(world.payouts, incident.incidentId, REASON);
  expect(await world.receipt(facts.incident.paymentId)).toMatchObject({
    status: "blocked",
    payment: { state: "not_paid" },
  });
  const again = await world.pay(bill("inv1", "499.00"));
  expect([again.status, again.steps[0]?.codes]).toEqual(["pending_human", ["similar_invoice"]]);
});

test("a first transfer that the bank refuses needs the owner, who is alerted", async () => {
  const alerts: string[] = [];
  const world = await payoutWorld({ ports: { notifier: { send: async ({ kind }) => void alerts.push(kind) } } });
  world.inject(CREATE_TRANSFER, answers(400, { code: "balance_insufficient" }));
  const incident = await world.open();
  await world.settle(MINUTE);
  expect((await world.decision(incident)).reasons.join()).toContain("balance_insufficient");
  expect(alerts).toEqual(["payout_needs_owner"]);
  expect(world.sent(CREATE_TRANSFER)).toHaveLength(1);
});
