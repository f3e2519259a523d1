import { expect, test } from "vitest";
import { CREATE_TRANSFER } from "@/e2e/fakes/airwallex/faults";
import { PAYEES, payoutWorld, twinOf } from "@/e2e/support/payouts";
import { saveBeneficiary } from "@/lib/adapters/airwallex/simulator/directory";
import { registerSampleSupplier } from "@/lib/demo/payouts/invoices";
import { closeIncident } from "@/lib/payouts/lifecycle";
import { readCertificate } from "@/lib/payouts/reconcile/certificate";
import { requireSupplier } from "@/lib/payouts/suppliers/suppliers";

test.each([
  [undefined, "PAYER", false],
  ["SHARED", "SHARED", true],
])("with swiftCharges %s the bank is told %s, and the certificate knows", async (swiftCharges, sent, chargesShared) => {
  const { payouts, open, settled, transfers } = await payoutWorld({ limits: { swiftCharges } });
  const incident = await open("25.00", "EUR");
  expect(transfers()).toMatchObject([{ swift_charge_option: sent }]);
  await settled(incident);
  await closeIncident(payouts, incident);
  expect((await readCertificate(payouts, incident.incidentId))?.body).toMatchObject({ chargesShared });
});

test("a refused transfer names the field", async () => {
  const { inject, open, decision } = await payoutWorld();
  inject(CREATE_TRANSFER, (bank, request) => {
    Object.assign(request.body as object, { reference: "" });
    return bank();
  });
  expect((await decision(await open())).reasons.join()).toContain("(validation_failed): reference is not valid");
});

test.each(["digital_wallet", "card", "stablecoin_wallet"])("a changed %s stops payment", async (kind) => {
  const { payouts, account, open, transfers } = await payoutWorld();
  const wallet = (id_value: string) => ({
    transfer_methods: ["LOCAL"],
    beneficiary: { bank_details: {}, [kind]: { id_value } },
  });
  const { id } = saveBeneficiary(account, wallet("first"));
  await registerSampleSupplier(
    payouts,
    { payee: PAYEES.USD, name: "Paper", currency: "USD" },
    { nickname: "", beneficiaryId: id },
  );
  await open();
  saveBeneficiary(account, wallet("second"), id);
  await expect(open()).rejects.toThrow(/changed at the bank/);
  expect(transfers()).toHaveLength(1);
});

test("a transfer made by hand to the account's other beneficiary id is found", async () => {
  const { payouts, account, open, file, transfers } = await payoutWorld();
  const beneficiaryId = twinOf(account, (await requireSupplier(payouts, PAYEES.USD)).beneficiaryId);
  const amount = { minor: 10_000, currency: "USD" } as const;
  const byHand = {
    requestId: crypto.randomUUID(),
    amount,
    beneficiaryId,
    method: "LOCAL",
    reference: "INV-1",
  } as const;
  await payouts.bank.createTransfer(byHand, async () => true);
  expect([(await file(await open())).incident.state, transfers().length]).toEqual(["escalated", 1]);
});
