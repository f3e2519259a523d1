import { withoutSessionCookie } from "@/lib/http/guards/session-cookie";

export type HeaderMap = Record<string, string>;

const oneOf = (...names: string[]): RegExp => new RegExp(`^(?:${names.join("|")})$`);

/** About one connection, not the message. */
const HOP_BY_HOP = oneOf("connection", "keep-alive", "proxy-.*", "te", "trailer", "transfer-encoding", "upgrade");

/** Tripwire's own, what a proxy in front of it added, and payment, which only Tripwire may send. */
const NOT_FOR_MERCHANT = oneOf(
  ...["tripwire-.*", "host", "content-length", "expect", "http2-settings", "origin", "sec-fetch-site"],
  ...["forwarded", "x-forwarded-.*", "x-real-ip", "x-vercel-.*", "x-matched-path", "cf-access-.*", "cf-connecting-ip"],
  ...["x-payment.*", "payment-.*"],
);

/** Says nothing about who is asking. Any other header may be a credential. */
const ANONYMOUS = oneOf(
  ...["accept(-encoding|-language|-charset)?", "content-(type|encoding|language)", "user-agent", "sec-fetch-.*"],
  ...["range", "if-.*", "cache-control", "pragma", "x-stainless-.*"],
);

/** Would set state on Tripwire's origin, steer a proxy or Next in front of it, or pose as Tripwire. */
const NOT_FOR_CALLER = oneOf(
  ...["tripwire-.*", "payment-required", "set-cookie2?", "set-login", "clear-site-data", "refresh", "alt-svc"],
  ...["strict-transport-security", "public-key-pins.*", "expect-ct", "nel", "report-to", "reporting-endpoints"],
  ...["access-control-.*", "content-security-policy.*", "service-worker-allowed", "(accept|critical)-ch"],
  ...["x-accel-.*", "x-sendfile", "x-middleware-.*", "x-nextjs-.*", ".*cdn-cache-control", "surrogate-.*"],
);

/** A merchant's page runs nothing here, and no shared cache or buffer stands between it and its buyer. */
const ON_EVERY_ANSWER = {
  "content-security-policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "cdn-cache-control": "no-store",
  "x-accel-expires": "0",
  "x-accel-buffering": "no",
};

function endToEnd(headers: HeaderMap, unwanted: RegExp): [string, string][] {
  const named = headers.connection?.toLowerCase().split(/\s*,\s*/) ?? [];
  return Object.entries(headers).filter(
    ([name]) => !HOP_BY_HOP.test(name) && !unwanted.test(name) && !named.includes(name),
  );
}

export function hasCredentials(headers: HeaderMap): boolean {
  return Object.keys(headers).some((name) => !ANONYMOUS.test(name));
}

/** The caller's headers, less every one that holds a key. */
export function headersForMerchant(
  headers: HeaderMap,
  holdsKey: (value: string) => boolean,
  hasCrossedHosts: boolean,
): HeaderMap {
  const cookie = withoutSessionCookie(headers.cookie ?? "");
  // An answer must be readable to be priced and screened, and Node 20 cannot read Zstandard.
  const encodings = headers["accept-encoding"]?.split(",").filter((coding) => !/zstd/i.test(coding));
  const adjusted = { accept: "*/*", ...headers, cookie, "accept-encoding": encodings?.join(",").trim() || "identity" };
  const kept = endToEnd(adjusted, NOT_FOR_MERCHANT).filter(([name, value]) => {
    if (holdsKey(value) || (hasCrossedHosts && !ANONYMOUS.test(name))) return false;
    return name === "cookie" ? value !== "" : !(name === "authorization" && /^\s*payment\b/i.test(value));
  });
  return Object.fromEntries(kept);
}

export function headersForCaller(headers: HeaderMap, relocate: (location: string) => string | undefined): HeaderMap {
  const { location, ...kept } = Object.fromEntries(endToEnd(headers, NOT_FOR_CALLER));
  const relocated = location === undefined ? undefined : relocate(location);
  return { ...kept, ...(relocated && { location: relocated }), ...ON_EVERY_ANSWER };
}
