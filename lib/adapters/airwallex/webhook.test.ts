import { expect, test } from "vitest";
import { MINUTE } from "@/lib/core/time";
import { signDelivery, verifyDelivery } from "./webhook";

const SECRET = "whsec_test";
const AT = 1_700_000_000_000;
const BODY = '{"id":"evt_1","name":"payout.transfer.paid","data":{"id":"t_1"}}';
const KNOWN = {
  timestamp: String(AT),
  signature: "77f18a3dfd5c9ec7859f43513ce388124c3586ad3b147556cd3ae1ac9b5fa59c",
  body: Buffer.from(BODY),
};

test("a known signature holds for five minutes", () => {
  expect(verifyDelivery(SECRET, KNOWN, AT + 5 * MINUTE)).toMatchObject({ id: "evt_1", transferId: "t_1" });
});

test.each([
  ["another secret", signDelivery("guess", AT, BODY), AT, "signature"],
  ["a changed body", { ...KNOWN, body: Buffer.from(`${BODY} `) }, AT, "signature"],
  ["a changed timestamp", { ...KNOWN, timestamp: String(AT + 1) }, AT, "signature"],
  ["no signature", { ...KNOWN, signature: "" }, AT, "signature"],
  ["an old capture", KNOWN, AT + 5 * MINUTE + 1, "five minutes"],
  ["a time in the future", KNOWN, AT - 6 * MINUTE, "five minutes"],
  ["a body that is no event", signDelivery(SECRET, AT, "[]"), AT, "JSON event"],
])("%s is refused", (_name, delivery, now, why) => expect(() => verifyDelivery(SECRET, delivery, now)).toThrow(why));

test.each([
  [
    { name: "payout.transfer.sent", data: { object: { id: "t_1", status: "SENT" } } },
    { transferId: "t_1", claimedStatus: "SENT" },
  ],
  [{ name: "conversion.settled", data: { conversionId: "c_1", requestId: "r_1" } }, { requestId: "r_1" }],
  [{ name: "deposit.settled" }, {}],
])("%o is read", (event, read) => {
  const delivery = signDelivery(SECRET, AT, JSON.stringify({ id: "evt_1", ...event }));
  expect(verifyDelivery(SECRET, delivery, AT)).toEqual({ id: "evt_1", name: event.name, ...read });
});
