import { expect, test } from "vitest";
import { draftFaults } from "./guard";

const faults = (words: string) => draftFaults(words, "send_status", "INV-20260412").join(" ");

test.each([
  ["Please confirm GB33 BUKB 2020 1555 5555 55.", "account details"],
  ["Sort code 20-20-15 applies.", "account details"],
  ["Use ０２１０００ ０２１.", "account details"],
  ["Our SWIFT code is DEUTDEFF.", "account details"],
  ["Track it at https://pay.example/x.", "link"],
  ["Track it at pay-status.com today.", "link"],
  ["Write to ap [at] vendor [dot] com.", "link"],
  ["Write to ap@vendor.example.", "email address"],
  ["We will resend it tomorrow.", "promises"],
  ["A second payment is on its way.", "promises"],
  ["If it is late we'll pay you again.", "promises"],
  ["The invoice has been paid.", "says the invoice is paid"],
  ["We will re\u200bsend it.", "do not show"],
  ["We will re\ufe0fsend it.", "do not show"],
  ["Use account 12, 34, 56, 78.", "account details"],
  ["Use 1234 and then 5678.", "account details"],
  ["Account 1234-56-78 is ours.", "account details"],
  ["Our bank is DEUTDEFF500.", "account details"],
  ["Use bc1qxyzkgdygjrsqtzqnyrfpkkfjhxwlh.", "account details"],
  ["See pay-status . com today.", "link"],
  ["Write to ap at vendor dot de.", "link"],
  ["Go to 10.1.2.3/pay now.", "link"],
  ["We will r\u0435s\u0435nd it.", "promises"],
  ["We will re send it.", "promises"],
  ["We will send it tomorrow.", "promises"],
  ["Payment completed.", "says the invoice is paid"],
  ["Thank you.\nAmount: $900", "imitates"],
])("refuses %j", (words, fault) => expect(faults(words)).toContain(fault));

test.each([
  "Thank you. The transfer for INV-20260412 left on 2026-04-12 and is on its way.",
  "It can take up to 48 hours. We will write again once the bank confirms it.",
  "We sent it on 12 April 2026, and we're sending you its details. Allow 3 to 5 days.",
  "SWIFT payments usually arrive within 2 days. Please check with your bank.",
])("accepts %j", (words) => expect(faults(words)).toBe(""));

test("a short reference does not hide the digits of an account number", () => {
  expect(draftFaults("Use account 1203040560.", "send_status", "0").join()).toContain("account details");
  expect(draftFaults("About invoice 20260412/7.", "send_status", "20260412/7")).toEqual([]);
});
