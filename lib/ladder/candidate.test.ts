import { expect, test } from "vitest";
import { intentOf } from "@/e2e/support/rule-input";
import { candidateOf, invoiceKeyOf, purchaseFingerprint, referenceKeyOf } from "./candidate";
import type { Intent } from "./intent";

const invoice = { reference: "INV-0042", amount: "5", currency: "EUR" };
const isSamePurchase = (fields: Partial<Intent>) =>
  purchaseFingerprint(intentOf(fields)) === purchaseFingerprint(intentOf());

test.each<Partial<Intent>>([
  { payee: "other.example" },
  { amountUsd: 2 },
  { url: "https://searchapi.example/" },
  { method: "POST" },
  { body: {} },
  { invoice },
  { mandateId: "m1" },
])("%j makes it another purchase", (fields) => expect(isSamePurchase(fields)).toBe(false));

test("other words for the same request are the same purchase", () => {
  expect(isSamePurchase({ purpose: "Again", agentTask: "Retry", payeeName: "Search", category: "web" })).toBe(true);
});

test.each(["INV-0042", "inv 0042", "#Inv/00.42", "ＩＮＶ００４２"])("%s is invoice inv0042", (reference) => {
  expect(referenceKeyOf(reference)).toBe("inv0042");
});

test("an invoice is known by its supplier's domain and its reference", () => {
  expect(invoiceKeyOf(candidateOf(intentOf({ payee: "eu.acme.example", invoice })))).toBe("acme.example inv0042");
  expect(invoiceKeyOf(candidateOf(intentOf()))).toBeUndefined();
});

test.each([
  ["https://API.vendor.example:8443/x", "api.vendor.example"],
  ["https://localhost/", "localhost"],
  ["https://[::1]/", undefined],
])("the host of %s is %s", (url, host) => expect(candidateOf(intentOf({ url })).urlHost?.id).toBe(host));
