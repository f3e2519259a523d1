import { isIP } from "node:net";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { Client, type Dispatcher } from "undici";
import { messageOf } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import { MAX_RESPONSE_BYTES, type MerchantRequest, type MerchantResponse } from "@/lib/payments/rail";
import { guardedLookup, isPublicAddress, NotPublicError, type Resolver, systemResolver } from "./address-guard";

/** Node's own limit is 16 KB, which quotes with signed offers pass. */
const MAX_HEADER_BYTES = 128 * 1024;
const MAX_QUOTE_BODY_BYTES = 256 * 1024;

const DECOMPRESSORS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

export interface MerchantAccess {
  /** Host names that may lead to a private address. */
  privateHosts: readonly string[];
  resolve?: Resolver;
  /** Certificates to trust in place of Node's own. */
  ca?: string;
}

export interface MerchantAnswer {
  state: "answered";
  response: MerchantResponse;
  /** By lower-case name, with repeated lines joined by commas. */
  headers: Record<string, string>;
}

export type Exchange =
  | MerchantAnswer
  | { state: "not_public"; reason: string }
  /** Without `connected`, no byte of the request left this machine. */
  | { state: "failed"; reason: string; connected: boolean };

export const isSuccess = (status: number): boolean => status >= 200 && status < 300;

function outgoingHeaders({ headers, body }: MerchantRequest): Record<string, string> {
  return {
    accept: "application/json, */*;q=0.8",
    "user-agent": "Tripwire",
    ...(body !== undefined && { "content-type": "application/json" }),
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    "accept-encoding": "identity",
  };
}

/** A body that breaks off is kept as far as it came: it may have been paid for. */
async function readBody(stream: Readable, maxBytes: number): Promise<Pick<MerchantResponse, "body" | "truncated">> {
  const chunks: Buffer[] = [];
  let size = 0;
  let brokeOff = false;
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) break;
    }
  } catch {
    brokeOff = true;
  }
  return { body: Buffer.concat(chunks, Math.min(size, maxBytes)), truncated: brokeOff || size > maxBytes };
}

async function readAnswer(reply: Dispatcher.ResponseData): Promise<MerchantAnswer> {
  const headers = Object.fromEntries(
    Object.entries(reply.headers).map(([name, value]) => [name, [value].flat().join(", ")]),
  );
  const decompress = DECOMPRESSORS.get(headers["content-encoding"]?.toLowerCase() ?? "");
  // A fault in the pipeline reaches the reader through the last stream.
  const stream = decompress ? pipeline(reply.body, decompress(), () => undefined) : reply.body;
  const status = reply.statusCode;
  const body = await readBody(stream, status === 402 ? MAX_QUOTE_BODY_BYTES : MAX_RESPONSE_BYTES);
  const contentType = headers["content-type"]?.slice(0, 200) ?? "application/octet-stream";
  return { state: "answered", headers, response: { status, contentType, ...body } };
}

/** One request on a connection of its own: https only, public addresses only, never redirected and never retried. */
export async function callMerchant(
  request: MerchantRequest,
  { privateHosts, resolve = systemResolver, ca }: MerchantAccess,
  timeoutMs: number,
): Promise<Exchange> {
  const url = new URL(request.url);
  if (url.protocol !== "https:") return { state: "not_public", reason: `${url.host} is not addressed over https` };
  const host = url.hostname.replace(/^\[|[\].]$/g, "");
  const mayBePrivate = privateHosts.some((listed) => listed.toLowerCase() === host);
  // An IP literal is dialled without a look-up, so the guard there would never see it.
  if (isIP(host) && !mayBePrivate && !isPublicAddress(host)) {
    return { state: "not_public", reason: `${host} is a private address` };
  }

  const client = new Client(url.origin, {
    maxHeaderSize: MAX_HEADER_BYTES,
    autoSelectFamily: true,
    connect: { lookup: guardedLookup(resolve, mayBePrivate), ca, timeout: timeoutMs },
  });
  let connected = false;
  client.once("connect", () => (connected = true));
  // An abort signal is not heard until the socket is up; destroying the client ends every stage.
  const tooSlow = new Error(`no answer came within ${timeoutMs / SECOND} s`);
  const deadline = setTimeout(() => void client.destroy(tooSlow), timeoutMs);
  try {
    const reply = await client.request({
      path: url.pathname + url.search,
      method: request.method,
      headers: outgoingHeaders(request),
      body: request.body === undefined ? undefined : JSON.stringify(request.body),
      idempotent: false,
    });
    return await readAnswer(reply);
  } catch (error) {
    if (error instanceof NotPublicError) return { state: "not_public", reason: error.message };
    return { state: "failed", reason: messageOf(error) || "the connection failed", connected };
  } finally {
    clearTimeout(deadline);
    await client.destroy();
  }
}
