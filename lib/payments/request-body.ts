import { isTripwireError, messageOf, TripwireError } from "@/lib/core/errors";
import { jsonOrUndefined } from "@/lib/core/json";
import type { Spool } from "@/lib/db/bodies/spool";
import type { SavedBody } from "@/lib/db/bodies/store";
import type { IntentFields, StoredContent } from "@/lib/ladder/intent";
import { formatBytes, KB } from "@/lib/core/bytes";
import { type Chunks, decoded, firstBytes } from "@/lib/system/streams";
import { createHash } from "node:crypto";
import { unescape } from "node:querystring";
import type { PaymentEngine } from "./engine";
import { carriesPayment, digestOfCall, type RemoteCall, remoteCallIn } from "./remote-calls";

/** A JSON body up to this long is shown, and matched by lessons, whole. */
const MAX_WHOLE_LENGTH = 8000;
const PREVIEW_BYTES = 2000;
/** Deeper JSON could be parsed but not written again. */
const MAX_BRACKETS = 500;
/** A secret may lie across two chunks, so each is searched together with the end of the one before. */
const OVERLAP = KB;
const BOUNDARY = /^multipart\/.*?\bboundary="?([^";]{1,70})/i;

/** A request's body, received whole. Whoever asked for it releases the spool. */
export interface RequestBody {
  spool: Spool;
  /** How an intent holds it. */
  fields: { content: StoredContent; body: unknown };
  remoteCall?: RemoteCall;
}

function contentTypeIn(headers: Record<string, string> = {}): string | undefined {
  return Object.entries(headers).findLast(([name]) => name.toLowerCase() === "content-type")?.[1];
}

async function* withoutKeys(chunks: Chunks, holdsSecret: (text: string) => boolean): AsyncGenerator<Uint8Array> {
  let before = "";
  for await (const chunk of chunks) {
    const text = before + Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString("latin1");
    if (holdsSecret(text)) {
      const message =
        "The request's body holds one of Tripwire's own keys, which must not reach a merchant. Leave it out.";
      throw new TripwireError("invalid_request", message, { issues: [{ path: "body", message }] });
    }
    before = text.slice(-OVERLAP);
    yield chunk;
  }
}

async function digestWithout(boundary: string, spool: Spool): Promise<string> {
  const hash = createHash("sha256");
  let rest = "";
  for await (const chunk of spool.read() as AsyncIterable<Buffer>) {
    const text = (rest + chunk.toString("latin1")).replaceAll(boundary, "\u0100");
    rest = text.slice(-boundary.length);
    hash.update(text.slice(0, -boundary.length));
  }
  return hash.update(rest).digest("hex");
}

/** What people, lessons and checks see of a body: small JSON as it is, and otherwise its readable start. */
async function previewOf(spool: Spool, encoding: string | undefined): Promise<unknown> {
  if (spool.bytes === 0) return "";
  const { bytes, isWhole } = await firstBytes(decoded(spool.read(), encoding), MAX_WHOLE_LENGTH);
  const text = bytes.toString();
  const json = isWhole && text.split(/[[{]/).length <= MAX_BRACKETS ? jsonOrUndefined(text) : undefined;
  if (typeof json === "object" && json !== null) return json;
  const start = bytes.subarray(0, PREVIEW_BYTES).toString();
  const binaryAt = start.search(/[^\P{Cc}\t\n\r]|\ufffd/u);
  const readable = binaryAt < 0 ? start : start.slice(0, binaryAt);
  return readable === text ? text : `${readable}… (${formatBytes(spool.bytes)} in all)`;
}

/** Takes in a body, and refuses one that breaks off or holds a key. Nothing has been sent or signed by then. */
export async function receiveBody(
  engine: PaymentEngine,
  chunks: Chunks,
  headers: Record<string, string> = {},
): Promise<RequestBody> {
  const spool = await engine.bodies.spool().fill(withoutKeys(chunks, (text) => showsKey(engine, text)));
  const { fault, sha256, bytes } = spool;
  if (fault) {
    spool.release();
    if (isTripwireError(fault)) throw fault;
    if (!("syscall" in fault && /write|open|mkdir/.test(String(fault.syscall))))
      throw new TripwireError("invalid_request", "The request body was cut off. Nothing was sent; send it again.");
    engine.log.error({ reason: messageOf(fault) }, "a request body could not be stored");
    throw new TripwireError("unavailable", "Tripwire could not store the request body. Make room on its disk.");
  }
  const contentType = contentTypeIn(headers)?.slice(0, 200);
  const boundary = BOUNDARY.exec(contentType ?? "")?.[1];
  const body = await previewOf(spool, headers["content-encoding"]);
  const mayBeCall = typeof body === "string" ? /json/i.test(contentType ?? "") : "jsonrpc" in Object(body);
  const remoteCall = mayBeCall ? await remoteCallIn({ content: { bytes, read: () => spool.read() } }) : undefined;
  if (remoteCall && carriesPayment(remoteCall)) {
    spool.release();
    throw new TripwireError(
      "invalid_request",
      "The call holds a payment, and only Tripwire may send one. Leave it out.",
    );
  }
  const formSha256 = remoteCall ? digestOfCall(remoteCall) : boundary && (await digestWithout(boundary, spool));
  return { spool, fields: { content: { sha256, bytes, contentType, formSha256 }, body }, remoteCall };
}

/** A configured secret, or an agent key that the dashboard issued. */
function showsKey({ hideSecrets }: PaymentEngine, text: string): boolean {
  return /twk_[0-9a-f]{48}/.test(text) || hideSecrets(text) !== text;
}

/** As `showsKey`, for an address or a header, where a client percent-encodes a key or wraps it in Basic credentials. */
export function holdsKey(engine: PaymentEngine, text: string): boolean {
  const basic = [...text.matchAll(/\bbasic +([\w+/]+)/gi)].map(([, token = ""]) =>
    Buffer.from(token, "base64").toString(),
  );
  return [text, unescape(text), ...basic].some((reading) => showsKey(engine, reading));
}

/** The bytes that a request written as JSON means. `isSmallValue` marks a JSON value that an intent can hold itself. */
export function bytesMeantBy({
  body,
  bodyBase64,
  headers,
}: Pick<IntentFields, "body" | "bodyBase64" | "headers">):
  { bytes: Buffer; type: string; isSmallValue?: boolean } | undefined {
  if (bodyBase64 !== undefined) {
    if (body === undefined) return { bytes: Buffer.from(bodyBase64, "base64"), type: "application/octet-stream" };
    throw new TripwireError("invalid_request", "The request has both body and bodyBase64. Send one of them.");
  }
  if (body === undefined) return undefined;
  const namesOtherType = !/json/i.test(contentTypeIn(headers) ?? "json");
  const isAsMeant = typeof body === "string" && (namesOtherType || typeof (jsonOrUndefined(body) ?? 0) === "object");
  const text = isAsMeant ? body : JSON.stringify(body);
  return {
    bytes: Buffer.from(text),
    type: "application/json",
    isSmallValue: !isAsMeant && text.length <= MAX_WHOLE_LENGTH,
  };
}

/** Moves an intent's body to the body store where the intent cannot hold it exactly. */
export async function withStoredBody(
  engine: PaymentEngine,
  request: IntentFields,
): Promise<{ request: IntentFields; saved?: SavedBody }> {
  const meant = request.content ? undefined : bytesMeantBy(request);
  if (!meant || meant.isSmallValue) return { request };
  const headers = contentTypeIn(request.headers) ? request.headers : { ...request.headers, "content-type": meant.type };
  const { spool, fields } = await receiveBody(engine, [meant.bytes], headers);
  const saved = await engine.bodies.save(spool).finally(() => spool.release());
  const isShort = typeof request.body === "string" && request.body.length <= MAX_WHOLE_LENGTH;
  return {
    request: { ...request, headers, ...fields, ...(isShort && { body: request.body }), bodyBase64: undefined },
    saved,
  };
}
