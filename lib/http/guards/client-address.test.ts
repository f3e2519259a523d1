import type { IncomingMessage } from "node:http";
import { afterEach, expect, test } from "vitest";
import { clientAddress, clientNetwork, requestOrigin, stampSocketAddress } from "./client-address";
import { pageHeaders } from "@/lib/http/pages/headers";
import { returnPath } from "@/lib/http/pages/return-path";

const publicUrl = "http://127.0.0.1:8787";

afterEach(() => Reflect.deleteProperty(globalThis, Symbol.for("tripwire.stampsSocketAddress")));

function arriving(forwarded: string | undefined, socket?: string): Headers {
  const message = { headers: forwarded ? { "x-forwarded-for": forwarded } : {}, socket: { remoteAddress: socket } };
  if (socket) stampSocketAddress(message as IncomingMessage);
  return new Headers(message.headers as Record<string, string>);
}

test.each([
  ["the launcher, no proxy", 0, undefined, "192.0.2.1", "192.0.2.1"],
  ["the launcher, a forged header", 0, "203.0.113.9", "192.0.2.1", "192.0.2.1"],
  ["the launcher behind a proxy", 1, "203.0.113.9, 192.0.2.1", "127.0.0.1", "192.0.2.1"],
  ["the launcher behind two", 2, "203.0.113.9, 192.0.2.1, 198.51.100.2", "127.0.0.1", "192.0.2.1"],
  ["the launcher, its proxy bypassed", 1, undefined, "192.0.2.1", "192.0.2.1"],
  ["an IPv4 client of an IPv6 socket", 0, undefined, "::ffff:192.0.2.1", "192.0.2.1"],
  ["plain Next, where the header proves nothing", 0, "203.0.113.9", undefined, "unknown"],
  ["plain Next behind a proxy", 1, "203.0.113.9, 192.0.2.1", undefined, "192.0.2.1"],
  ["a proxy that adds the port", 1, "192.0.2.1:51234", undefined, "192.0.2.1"],
  ["the same for IPv6", 1, "[2001:db8::1]:51234", undefined, "2001:db8::1"],
  ["a proxy that writes nonsense", 1, "<script>", undefined, "unknown"],
])("the client's address: %s", (_name, trustProxy, forwarded, socket, expected) => {
  expect(clientAddress(arriving(forwarded, socket), { trustProxy, publicUrl })).toBe(expected);
});

test("addresses of one IPv6 subscriber count as one", () => {
  const network = (address: string) => clientNetwork(arriving(address), { trustProxy: 1, publicUrl });
  expect(network("2001:db8:0:1::1")).toBe(network("2001:db8:0:1:ffff::2"));
  expect(network("2001:db8:0:1::1")).not.toBe(network("2001:db8:0:2::1"));
});

const forwarded = { host: "127.0.0.1:8787", "x-forwarded-host": "pay.example", "x-forwarded-proto": "https" };

test.each([
  ["forwarded headers of no trusted proxy", forwarded, {}, "http://127.0.0.1:8787"],
  ["those of a trusted one", forwarded, { trustProxy: 1 }, "https://pay.example"],
  ["PUBLIC_URL's own host", { host: "Pay.Example" }, { publicUrl: "https://pay.example" }, "https://pay.example"],
  [
    "localhost beside PUBLIC_URL",
    { host: "localhost:8787" },
    { publicUrl: "https://pay.example" },
    "http://localhost:8787",
  ],
  ["a host that is no host", { host: "a b" }, {}, publicUrl],
])("the origin: %s", (_name, headers, settings, expected) => {
  expect(requestOrigin(new Headers(headers), { trustProxy: 0, publicUrl, ...settings })).toBe(expected);
});

test("HSTS is sent over https only", () => {
  expect(pageHeaders("n", "https://pay.example")).toHaveProperty("strict-transport-security");
  expect(pageHeaders("n", publicUrl)).not.toHaveProperty("strict-transport-security");
});

test.each([
  ["/r/pi_1?tab=steps", "/r/pi_1?tab=steps"],
  ["https://other.example/", "/"],
  ["//other.example", "/"],
  ["/\\other.example", "/"],
  ["/\t/other.example", "/"],
  ["/.//other.example", "/"],
  ["javascript:alert(1)", "/"],
  ["/login?next=/login", "/"],
  [["/a", "/b"], "/"],
])("after sign-in, %j leads to %s", (asked, expected) => {
  expect(returnPath(asked)).toBe(expected);
});
