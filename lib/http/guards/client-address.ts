import type { IncomingMessage } from "node:http";
import ipaddr from "ipaddr.js";
import type { AccessSettings } from "@/lib/identity/gate";

export type HeaderSource = Pick<Headers, "get">;
type ProxySettings = Pick<AccessSettings, "trustProxy" | "publicUrl">;

/** On `globalThis`, because the launcher and Next each load their own copy of this module. */
const STAMPED = Symbol.for("tripwire.stampsSocketAddress");

/** The launcher calls this on every request. Next alone would pass on whatever the client wrote in the header. */
export function stampSocketAddress({ headers, socket }: IncomingMessage): void {
  const forwarded = headers["x-forwarded-for"];
  const address = socket.remoteAddress ?? "unknown";
  headers["x-forwarded-for"] = forwarded ? `${String(forwarded)}, ${address}` : address;
  Reflect.set(globalThis, STAMPED, true);
}

function entriesOf(headers: HeaderSource, name: string): string[] {
  const entries = headers.get(name)?.split(",") ?? [];
  return entries.map((entry) => entry.trim());
}

export function canonicalAddress(address: string): string {
  return ipaddr.isValid(address) ? ipaddr.process(address).toString() : "unknown";
}

/** Each trusted hop adds one entry at the right. Anything further left is the client's own claim. */
export function clientAddress(headers: HeaderSource, { trustProxy }: ProxySettings): string {
  const trusted = trustProxy + (Reflect.has(globalThis, STAMPED) ? 1 : 0);
  const [entry = ""] = trusted > 0 ? entriesOf(headers, "x-forwarded-for").slice(-trusted) : [];
  return canonicalAddress(entry.replace(/^\[(.*)\](:\d+)?$/, "$1").replace(/^([\d.]+):\d+$/, "$1"));
}

/** What the sign-in limit counts by. One IPv6 subscriber has a whole /64 to send from. */
export function clientNetwork(headers: HeaderSource, settings: ProxySettings): string {
  const address = clientAddress(headers, settings);
  return address.includes(":") ? `${ipaddr.IPv6.networkAddressFromCIDR(`${address}/64`).toString()}/64` : address;
}

/** The scheme, host and port in the browser's address bar. Next's `request.url` says localhost whatever they were. */
export function requestOrigin(headers: HeaderSource, { trustProxy, publicUrl }: ProxySettings): string {
  const forwarded = (name: string): string | undefined => (trustProxy > 0 ? entriesOf(headers, name)[0] : undefined);
  const host = (forwarded("x-forwarded-host") ?? headers.get("host"))?.toLowerCase();
  const published = new URL(publicUrl);
  const secure =
    forwarded("x-forwarded-proto") === "https" || (published.protocol === "https:" && published.host === host);
  const origin = `${secure ? "https" : "http"}://${host}`;
  return host && URL.canParse(origin) ? new URL(origin).origin : published.origin;
}
