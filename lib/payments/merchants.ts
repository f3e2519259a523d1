import { KB } from "@/lib/core/bytes";
import type { Json } from "@/lib/core/json";
import { type Chunks, decoded, firstBytes } from "@/lib/system/streams";

export const MAX_QUOTE_BYTES = 256 * KB;

/** Exact bytes to send. Each request reads them afresh. */
export interface Content {
  bytes: number;
  read(): Chunks;
}

export interface MerchantRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  /** A small value, sent as JSON. */
  body?: unknown;
  content?: Content;
}

export interface MerchantResponse {
  status: number;
  /** By lower-case name, with repeated lines joined by commas. */
  headers: Record<string, string>;
  /** As it arrives, with any `Content-Encoding` still on. Whoever is given it must read it. */
  body: Chunks;
}

/** The web address that a `Location` names. Its bytes are taken as UTF-8, as a browser takes them. */
export function addressIn(location: string, base: string | URL | undefined): URL | undefined {
  const url = URL.parse(Buffer.from(location, "latin1").toString(), base);
  // As a segment of the gateway's path, a host of dots would lead out of it.
  return url && /^https?:$/.test(url.protocol) && !/^\.+$/.test(url.hostname) ? url : undefined;
}

export type Exchange =
  | { state: "answered"; response: MerchantResponse }
  | { state: "not_public"; reason: string }
  /** Without `connected`, no byte of the request left this machine. */
  | { state: "failed"; reason: string; connected: boolean };

export interface CallOptions {
  /** The time that the merchant's offer asks for. It may stay silent that long, even past the usual limit. */
  windowMs?: number;
  signal?: AbortSignal;
}

/** The way to every merchant. A call resolves at the head of the answer, and is never redirected or retried. */
export interface Merchants {
  call(request: MerchantRequest, options?: CallOptions): Promise<Exchange>;
}

/** A merchant's 402, read. */
export interface Challenge {
  headers: Record<string, string>;
  body: Buffer;
  isWhole: boolean;
  /** For a quote that came inside an answer: what its rail needs to send the payment the same way. */
  carrier?: Record<string, Json>;
  /** Why a merchant that offered a sign-in did not get or take one. It ends a sentence. */
  notSignedIn?: string;
}

/** The answer to an unpaid request: the goods, or a demand for payment. */
export type Unpaid = { response: MerchantResponse } | { challenge: Challenge };

export async function readChallenge({ headers, body }: MerchantResponse): Promise<Challenge> {
  const { bytes, isWhole } = await firstBytes(decoded(body, headers["content-encoding"]), MAX_QUOTE_BYTES);
  return { headers, body: bytes, isWhole };
}

/** Plain HTTP, where only a 402 asks for payment. */
export async function readByStatus(response: MerchantResponse): Promise<Unpaid> {
  return response.status === 402 ? { challenge: await readChallenge(response) } : { response };
}
