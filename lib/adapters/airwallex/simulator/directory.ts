import { randomUUID } from "node:crypto";
import { type Account, invalidField, readBody } from "./account";
import { type BeneficiaryRecord, beneficiarySchema } from "./records";

function requireRoute({ transfer_methods: methods, beneficiary: { bank_details: bank } }: BeneficiaryRecord): void {
  if (bank && methods.includes("SWIFT") && !bank.swift_code) throw invalidField("beneficiary.bank_details.swift_code");
  if (bank?.account_routing_type1 === "aba" && !/^\d{9}$/.test(String(bank.account_routing_value1)))
    throw invalidField("beneficiary.bank_details.account_routing_value1");
}

/** With an id, the account changes and the id stays, as at Airwallex. */
export function saveBeneficiary(account: Account, body: unknown, id: string = randomUUID()): BeneficiaryRecord {
  const beneficiary = { ...readBody(beneficiarySchema, body), id };
  requireRoute(beneficiary);
  account.books.put("beneficiary", id, beneficiary, { key: beneficiary.nickname, at: account.clock.now() });
  return beneficiary;
}
