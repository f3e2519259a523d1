import { randomUUID } from "node:crypto";
import { type Account, invalidField, readBody, Refusal } from "./account";
import { type BeneficiaryRecord, beneficiarySchema, type Records, subscriptionSchema } from "./records";

/* The account's beneficiaries and webhook subscriptions. */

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

export function createSubscription(account: Account, body: unknown): Records["subscription"] {
  const asked = readBody(subscriptionSchema, body);
  if (account.books.list("subscription").some(({ url }) => url === asked.url)) throw new Refusal(409, "already_exists");
  const subscription = { ...asked, id: `wh_${randomUUID()}`, secret: `whsec_${randomUUID()}` };
  account.books.put("subscription", subscription.id, subscription);
  return subscription;
}

export function moveSubscription(account: Account, id: string, body: unknown): Records["subscription"] {
  const subscription = {
    ...account.find("subscription", id),
    ...readBody(subscriptionSchema.pick({ url: true }), body),
  };
  account.books.put("subscription", id, subscription);
  return subscription;
}

export function deleteSubscription(account: Account, id: string): unknown {
  account.books.remove("subscription", account.find("subscription", id).id);
  return { id, deleted: true };
}
