import { expect, test } from "vitest";
import { fingerprintOf } from "@/lib/core/json";
import { beneficiarySchema } from "./beneficiaries";

test("a bank account keeps the fingerprint that release 0.1.0 stored: that of its filled bank details", () => {
  const bank = { account_name: "Sample Supplier", iban: "DE89370400440532013000" };
  const beneficiary = {
    type: "BANK_ACCOUNT",
    bank_details: { ...bank, bank_name: null },
    digital_wallet: { id_value: null },
  };
  expect(beneficiarySchema.parse({ id: "one", beneficiary }).fingerprint).toBe(fingerprintOf(bank));
});
