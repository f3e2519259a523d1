import { expect, test } from "vitest";
import { parsePayee, payeeOf } from "./payee";

const SOLANA = "7xKXtg2CW87d97TXJSDpbD5jBkheTqA83TZRuJosgAsU";

test.each([
  ["  Vendor.Example ", "vendor.example"],
  ["https://www.vendor.example:8443/pay?x=1#top", "vendor.example"],
  ["www.www.vendor.example", "vendor.example"],
  ["awww.vendor.example", "awww.vendor.example"],
  ["vendor.example.", "vendor.example"],
  ["vendor.example:80", "vendor.example"],
  ["bücher.example", "xn--bcher-kva.example"],
  ["ｖｅｎｄｏｒ。example", "vendor.example"],
  ["0x52908400098527886E0F7030069857D2E4169EE7", "0x52908400098527886e0f7030069857d2e4169ee7"],
  [SOLANA, SOLANA],
])("%s is %s in canonical form", (text, id) => {
  expect(parsePayee(text)).toMatchObject({ payee: { id } });
  expect(payeeOf(id).id).toBe(id);
});

test.each([
  "",
  "com",
  "co.uk",
  "vercel.app",
  "www.com",
  "localhost",
  "192.0.2.1",
  "two words.example",
  "a..example",
  "vendor.example@thief.example",
  "0x1234",
])("%j is no payee", (text) => expect(parsePayee(text)).toHaveProperty("problem"));

test("a listed domain covers its subdomains, but not its host's other tenants", () => {
  expect(payeeOf("eu.api.vendor.co.uk").coveredBy).toEqual(["eu.api.vendor.co.uk", "api.vendor.co.uk", "vendor.co.uk"]);
  expect(payeeOf("shop.vercel.app").coveredBy).toEqual(["shop.vercel.app"]);
});

test("a bare host is a payee only when it is named", () => {
  expect(parsePayee("http://localhost:3000", ["localhost"])).toMatchObject({ payee: { id: "localhost" } });
});

test.each([
  ["two words", "is not a domain or wallet. Give a domain such as vendor.example, or a wallet address."],
  ["192.0.2.1", "is an IP address."],
  ["co.uk", "is a public suffix or a bare name"],
])("%s %s", (text, problem) => expect(parsePayee(text)).toEqual({ problem: expect.stringContaining(problem) }));

test("a host name has at most 253 characters", () => {
  const host = (length: number) => `${"a.".repeat(120)}${"b".repeat(length - 248)}.example`;
  expect(["payee" in parsePayee(host(253)), "payee" in parsePayee(host(254))]).toEqual([true, false]);
});

test("a stored payee is read whatever bare hosts are allowed now, and a damaged one is named", () => {
  expect(payeeOf("localhost").group).toBe("localhost");
  expect(() => payeeOf("two words")).toThrow("two words is not a domain or wallet");
});
