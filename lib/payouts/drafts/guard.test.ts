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
])("refuses %j", (words, fault) => expect(faults(words)).toContain(fault));

test.each([
  "Thank you. The transfer for INV-20260412 left on 2026-04-12 and is on its way.",
  "It can take up to 48 hours. We will write again once the bank confirms it.",
  "SWIFT payments usually arrive within 2 days. Please check with your bank.",
])("accepts %j", (words) => expect(faults(words)).toBe(""));
