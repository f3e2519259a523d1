import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { flushHead, lengthLast } from "@/lib/system/http-head";
import type { Chunks } from "@/lib/system/streams";

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/i;

/** A message's headers as they were spelled, less those meant for one connection and any that `dropped` matches. */
export function passedOn(
  { rawHeaders, headers }: IncomingMessage,
  dropped?: RegExp,
): Record<string, string | string[]> {
  const perConnection = headers.connection?.toLowerCase().split(/\s*,\s*/) ?? [];
  const kept = new Map<string, [string, string | string[]]>();
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const [name = "", value = ""] = rawHeaders.slice(index, index + 2);
    const key = name.toLowerCase();
    if (HOP_BY_HOP.test(key) || perConnection.includes(key) || dropped?.test(key)) continue;
    const earlier = kept.get(key);
    kept.set(key, earlier ? [earlier[0], [earlier[1], value].flat()] : [name, value]);
  }
  return lengthLast(Object.fromEntries(kept.values()));
}

export interface Answer {
  status: number;
  statusText?: string;
  headers: OutgoingHttpHeaders;
  body: Chunks;
}

export function answerOf(message: IncomingMessage, dropped?: RegExp): Answer {
  const { statusCode = 502, statusMessage } = message;
  return { status: statusCode, statusText: statusMessage, headers: passedOn(message, dropped), body: message };
}

/** An answer of the proxy's own, shaped like the API's errors. */
export function errorAnswer(status: number, code: string, error: string): Answer {
  const body = Buffer.from(JSON.stringify({ error, code }));
  return { status, headers: { "content-type": "application/json", "content-length": body.length }, body: [body] };
}

/** Streams an answer to the program. One that breaks off breaks the program's connection too. */
export function deliver({ status, statusText, headers, body }: Answer, response: ServerResponse): Promise<void> {
  flushHead(response.writeHead(status, statusText, headers));
  return pipeline(body, response);
}
