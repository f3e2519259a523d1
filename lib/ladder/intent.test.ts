import { expect, test } from "vitest";
import { anIntent } from "@/e2e/support/intents";
import { parseInput } from "@/lib/core/validation";
import { intentRequestSchema } from "./intent";

const parse = (fields: Record<string, unknown>) => parseInput(intentRequestSchema, anIntent(fields), "The intent");

test("ordinary variants read as the clean intent", () => {
  const loose = parse({
    amountUsd: "0.100000",
    method: " post",
    requestKey: null,
    url: null,
    body: null,
    category: " data API ",
  });
  expect(loose).toEqual(parse({ method: "POST" }));
});

test.each([
  [{ amountUsd: 0 }, /amountUsd: must be US dollars above zero/],
  [{ amountUsd: -1 }, /amountUsd/],
  [{ amountUsd: "1,000" }, /amountUsd/],
  [{ amountUsd: true }, /amountUsd/],
  [{ amountUsd: undefined }, /amountUsd: is required/],
  [{ purpose: undefined }, /purpose: is required/],
  [{ purpose: " " }, /purpose: must not be empty/],
  [{ purpose: "x".repeat(501) }, /purpose: must be at most 500/],
  [{ requestKey: "a\0b" }, /requestKey: must not hold a NUL/],
  [{ requestKey: "\ud800" }, /requestKey: .*broken Unicode/],
  [{ amountUSD: 1 }, /unknown field "amountUSD"; did you mean "amountUsd"/],
  [{ url: "http://searchapi.example" }, /url: must be an https/],
  [{ url: "https://searchapi.example@thief.example/" }, /url: .*no user name/],
  [{ method: "TRACE" }, /method/],
  [{ bodyBase64: "not base64" }, /bodyBase64: must be base64/],
  [{ vendorText: "x".repeat(8001) }, /vendorText/],
  [{ headers: { a: "x".repeat(2000) } }, /headers: must be at most 2000/],
  [{ headers: { "a b": "x" } }, /is not a header name/],
  [{ headers: { a: "x\r\nHost: y" } }, /one line/],
  [{ headers: { Authorization: "Payment abc" } }, /set by Tripwire/],
  [{ invoice: { reference: "--", amount: "1", currency: "EUR" } }, /invoice.reference/],
  [{ invoice: { reference: "1", amount: "0.00", currency: "EUR" } }, /invoice.amount/],
  [{ invoice: { reference: "1", amount: "1", currency: "euro" } }, /invoice.currency/],
])("refuses %j", (fields, message) => expect(() => parse(fields)).toThrow(message));

test.each([
  "Host",
  "connection",
  "Transfer-Encoding",
  "content-length",
  "Proxy-Authorization",
  "X-PAYMENT",
  "Payment-Signature",
  "x-forwarded-host",
])("an agent cannot set %s", (name) => expect(() => parse({ headers: { [name]: "x" } })).toThrow(/set by Tripwire/));

test("an agent can send a merchant its own credentials", () => {
  const headers = { Authorization: "Bearer abc", "x-host-hint": "eu" };
  expect(parse({ headers }).headers).toEqual(headers);
});

test.each([
  { url: "https://searchapi.example/search?q=tides" },
  { headers: { "X-Note": "payment due", Authorization: "Bearer payment" } },
  { headers: { a: "x".repeat(2000 - '{"a":""}'.length) } },
  { body: "x".repeat(8000 - '""'.length) },
  { invoice: { reference: "7", amount: "25.00", currency: "EUR" } },
])("accepts what is within its limits (%#)", (fields) => expect(parse(fields)).toMatchObject(fields));

test.each([
  [{ url: "searchapi.example/pay" }, /url: must be an https/],
  [{ url: "https://:secret@searchapi.example/" }, /url: .*password/],
  [{ headers: { "X-Ok": "1", authorization: "  payment abc" } }, /headers\.authorization: is set by Tripwire/],
  [{ headers: { "X-Name": "Zoë" } }, /printable ASCII/],
])("names the field at fault in %j", (fields, message) => expect(() => parse(fields)).toThrow(message));
