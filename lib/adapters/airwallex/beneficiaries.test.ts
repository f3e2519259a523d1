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

const keyOf = (bank_details: object) =>
  beneficiarySchema.parse({ id: "one", beneficiary: { bank_details } }).accountKey;

test.each([
  ["GB29 NWBK 6016 1331 9268 19", "31926819"],
  ["IE29AIBK93115212345678", "12345678"],
  ["DE89370400440532013000", "532013000"],
  ["NL91ABNA0417164300", "417164300"],
  ["CH9300762011623852957", "11623852957"],
  ["DK5000400440116243", "0440116243"],
  ["NO9386011117947", "8601.11.17947"],
  ["BE68539007547034", "539-0075470-34"],
  ["PL61109010140000071219812874", "61 1090 1014 0000 0712 1981 2874"],
  ["FR1420041010050500013M02606", "FR14 2004 1010 0505 0001 3M02 606"],
])("%s and the number %s are one account", (iban, account_number) => {
  const bank_country_code = iban.slice(0, 2);
  expect(keyOf({ bank_country_code, account_number })).toBe(keyOf({ iban }));
  expect(keyOf({ bank_country_code, account_number: `${account_number.slice(0, -1)}5` })).not.toBe(keyOf({ iban }));
  expect(keyOf({ bank_country_code: "US", account_number })).not.toBe(keyOf({ iban }));
});
