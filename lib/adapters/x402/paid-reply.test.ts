import { expect, test } from "vitest";
import { readPaidReply } from "./paid-reply";

async function codeFor(status: number, receipt: object, isMetered: boolean) {
  const headers = { "payment-response": Buffer.from(JSON.stringify(receipt)).toString("base64") };
  return (await readPaidReply({ status, headers, body: [] }, isMetered)).evidence.errorCode;
}

test("only a metered call can have cost nothing", async () => {
  const free = { success: true, amount: "0" };
  expect([await codeFor(200, free, true), await codeFor(200, free, false)]).toEqual(["nothing_charged", "no_receipt"]);
});

test("a failed metered call stays unconfirmed whatever it claims, so its repeat is held", async () => {
  expect(await codeFor(500, { success: true, amount: "0" }, true)).toBe("no_receipt");
});

test.each([
  ["insufficient_funds", "insufficient_funds"],
  ["nothing_charged", "merchant_refused"],
  ["not_sent", "merchant_refused"],
])(
  "a merchant's reason %s is recorded as %s, so none can keep its payment from the owner",
  async (errorReason, code) => {
    expect(await codeFor(500, { success: false, errorReason }, false)).toBe(code);
  },
);
