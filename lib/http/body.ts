import { messageOf, TripwireError } from "@/lib/core/errors";
import { decodeText } from "@/lib/system/text-file";

export const MAX_BODY_BYTES = 64 * 1024;
/** Under the 4.5 MB that Vercel takes. A larger request goes through the gateway. */
export const MAX_INTENT_BYTES = 4 * 2 ** 20;
const MAX_DISCARDED_BYTES = 16 * 2 ** 20;
const MAX_DEPTH = 32;
const MAX_QUOTED_KEY = 60;

function tooLarge(maxBytes: number): TripwireError {
  const limit = maxBytes % 2 ** 20 === 0 ? `${maxBytes / 2 ** 20} MB` : `${maxBytes / 1024} KB`;
  return new TripwireError("too_large", `The request body is larger than the limit of ${limit}. Send less.`);
}

function invalid(message: string): TripwireError {
  return new TripwireError("invalid_request", message);
}

export function checkDeclaredSize(request: Request, maxBytes: number): void {
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge(maxBytes);
}

/** Closing the socket could lose the 413, and leaving the rest unread would block the connection's next request. */
async function discardRest(stream: ReadableStream<Uint8Array>): Promise<void> {
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_DISCARDED_BYTES) break;
  }
}

/** Stops keeping the body once it is past the limit. */
async function readStream(stream: ReadableStream<Uint8Array> | null, maxBytes: number): Promise<Buffer> {
  if (!stream) return Buffer.alloc(0);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream.values({ preventCancel: true })) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  if (size > maxBytes) discardRest(stream).catch(() => undefined);
  return Buffer.concat(chunks);
}

export async function readBody(request: Request, maxBytes: number): Promise<Buffer> {
  checkDeclaredSize(request, maxBytes);
  // The HTTP parser holds a sender to the length it declared, so such a body can be taken whole, which is faster.
  const reading = request.headers.has("content-length")
    ? request.arrayBuffer().then((whole) => Buffer.from(whole))
    : readStream(request.body, maxBytes);
  const bytes = await reading.catch(() => {
    throw invalid("The request body was cut off. Nothing was stored; send it again.");
  });
  if (bytes.length > maxBytes) throw tooLarge(maxBytes);
  return bytes;
}

function closingQuote(json: string, opening: number): number {
  let at = opening + 1;
  while (json[at] !== '"') at += json[at] === "\\" ? 2 : 1;
  return at;
}

function checkKey(literal: string, earlier: Set<string> | undefined): void {
  const key = literal.includes("\\") ? (JSON.parse(literal) as string) : literal.slice(1, -1);
  if (key === "__proto__") throw invalid('The request body has a field named "__proto__". Remove it.');
  if (earlier?.has(key)) {
    throw invalid(`The request body gives ${JSON.stringify(key.slice(0, MAX_QUOTED_KEY))} twice. Keep one.`);
  }
  earlier?.add(key);
}

/** Walks text known to be JSON. `JSON.parse` keeps the last of two equal keys, where another reader keeps the first. */
function checkStructure(json: string): void {
  const open: (Set<string> | undefined)[] = [];
  let [start, end] = [0, 0];
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') {
      start = at;
      end = at = closingQuote(json, at);
    } else if (character === ":") {
      checkKey(json.slice(start, end + 1), open.at(-1));
    } else if (character === "}" || character === "]") {
      open.pop();
    } else if (character === "{" || character === "[") {
      open.push(character === "{" ? new Set() : undefined);
      if (open.length > MAX_DEPTH)
        throw invalid(`The request body is nested more than ${MAX_DEPTH} levels deep. Flatten it.`);
    }
  }
}

/** JSON, whatever the Content-Type says. An empty body is `{}`. */
export function parseJsonBody(bytes: Uint8Array): unknown {
  const text = decodeText(bytes, "The request body");
  if (text.trim() === "") return {};
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw invalid(`The request body is not valid JSON: ${messageOf(error)}. Check its quotes, commas and brackets.`);
  }
  checkStructure(text);
  return value;
}
