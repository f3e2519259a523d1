import { TripwireError } from "@/lib/core/errors";
import { addressIn } from "@/lib/payments/merchants";
import { parsePayee } from "@/lib/screening/payee";
import { unescape } from "node:querystring";

export const GATEWAY_PATH = /^\/api\/pay(?:\/([^/?]*)(.*)|\?.*)?$/s;
const HOST = /^(?:[\p{L}\p{N}._-]+|\[[\da-f:.]+\])(?::\d{1,5})?$/iu;
const MAX_URL_LENGTH = 8000;

/** Ends the query of a redirect that has left the merchant for whom the request's credentials were meant. */
const CROSSED = /[?&]tripwire-redirect=1$/;

export interface Target {
  url: URL;
  hasCrossedHosts: boolean;
}

function malformed(problem: string): TripwireError {
  const form = "Write the merchant's address without its scheme: /api/pay/api.vendor.example/v1/search";
  return new TripwireError("invalid_request", `${problem} ${form}`);
}

/** Refuses a host that could not be a payee. */
export function checkTarget(url: URL, privateHosts: readonly string[]): void {
  if (url.href.length > MAX_URL_LENGTH) throw malformed(`The address is longer than ${MAX_URL_LENGTH} characters.`);
  const parsed = parsePayee(url.hostname, privateHosts);
  if ("payee" in parsed && parsed.payee.kind === "domain") return;
  const fix = "Merchants must be public https hosts, or listed in TRIPWIRE_PRIVATE_HOSTS.";
  throw new TripwireError("invalid_request", `${url.hostname.slice(0, 100)} is not a merchant's domain. ${fix}`);
}

/** The merchant's address in a request's path and query. */
export function targetOf(path: string): Target {
  const [, written = "", rest = ""] = GATEWAY_PATH.exec(path) ?? [];
  if (written === "") throw malformed("The path names no merchant.");
  const host = unescape(written);
  const address = `https://${host}${rest.replace(CROSSED, "")}`;
  if (!HOST.test(host) || !URL.canParse(address))
    throw malformed(`${JSON.stringify(host.slice(0, 100))} is not a host name, with or without a port.`);
  return { url: new URL(address), hasCrossedHosts: CROSSED.test(rest) };
}

/**
 * A `Location` as a path on the gateway, so that a client which follows it shows its key to no one else. Undefined for
 * one that is no web address. The gateway speaks only https, so an http one is followed as that.
 */
export function throughGateway(location: string, from: Target, hasCredentials: boolean): string | undefined {
  const url = addressIn(location, from.url);
  if (!url) return undefined;
  const hasCrossed = from.hasCrossedHosts || (hasCredentials && url.host !== from.url.host);
  const mark = hasCrossed ? `${url.search ? "&" : "?"}tripwire-redirect=1` : "";
  return `/api/pay/${url.host}${url.pathname}${url.search}${mark}${url.hash}`;
}
