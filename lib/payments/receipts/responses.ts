import { TripwireError } from "@/lib/core/errors";
import type { PaymentEngine } from "@/lib/payments/engine";
import type { Payment } from "@/lib/payments/state/payment";
import { KB } from "@/lib/core/bytes";
import { type Chunks, decoded, firstBytes, limited, skipping, watched } from "@/lib/system/streams";
import pLimit from "p-limit";
import { type Audience, receiptOf } from "./receipt";
import type { Receipt, ReceiptResponse } from "./schema";
import { screenBody, screenedBytesOf } from "./screen-body";

export const EXCERPT_BYTES = 64 * KB;

export type ResponseVersion = "original" | "sanitized";

/** A stored answer with its `Content-Encoding` undone. Undefined once it has been pruned. */
export async function openResponse(
  engine: PaymentEngine,
  response: Omit<ReceiptResponse, "body" | "truncated">,
  version: ResponseVersion,
): Promise<Chunks | undefined> {
  const { bodies, maxAnswerBytes } = engine;
  // The store may still hold the same bytes, for a later purchase.
  const stored = !response.pruned && (await bodies.find(response.sha256));
  if (!stored) return undefined;
  const excess = (): Error => new RangeError("The answer inflates past the limit on an answer's size");
  const source = watched(stored);
  const original = (): Chunks =>
    limited(decoded(source.open(), response.headers?.["content-encoding"]), maxAnswerBytes, excess);
  if (version === "original" || !response.sanitized) return original();

  const screenedBytes = screenedBytesOf(response.bytes);
  const copy = response.sanitizedSha256 && (await bodies.find(response.sanitizedSha256));
  return (async function* () {
    yield* copy ? copy() : [(await screenBody(original, response.contentType, "remove", screenedBytes)).body];
    if (source.fault) throw source.fault;
    yield* skipping(original(), screenedBytes);
  })();
}

export async function readResponse(
  engine: PaymentEngine,
  { id, details: { response } }: Payment,
  version: ResponseVersion,
): Promise<{ contentType: string; body: Chunks }> {
  const body = response && (await openResponse(engine, response, version));
  if (!body) throw new TripwireError("not_found", `${id} has no stored response. Responses are kept for 7 days.`);
  return { contentType: response.contentType, body };
}

export function excerptOf(bytes: Buffer): Pick<ReceiptResponse, "body" | "encoding"> {
  try {
    // Streaming drops a character that the cut went through, where a plain decode would refuse it.
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
    if (!text.includes("\0")) return { body: text };
  } catch {
    // Not UTF-8, so it is shown as bytes.
  }
  return { body: bytes.toString("base64", 0, (EXCERPT_BYTES / 4) * 3), encoding: "base64" };
}

/** Fills in the start of what was bought, from the body store. Release 0.1.0 kept it in the payment itself. */
async function withExcerpt(engine: PaymentEngine, receipt: Receipt, mostBytes = EXCERPT_BYTES): Promise<Receipt> {
  const { response } = receipt;
  const body = response?.bytes && (await openResponse(engine, response, "sanitized"));
  if (!body) {
    const isLong = response && response.body.length > mostBytes;
    return isLong
      ? { ...receipt, response: { ...response, body: response.body.slice(0, mostBytes), truncated: true } }
      : receipt;
  }
  const { bytes, isWhole } = await firstBytes(body, mostBytes);
  const shown = excerptOf(bytes);
  const isCut = shown.encoding !== undefined && Buffer.byteLength(shown.body, "base64") < bytes.length;
  const truncated = !isWhole || isCut || response.incomplete === true;
  return { ...receipt, response: { ...response, ...shown, body: engine.hideSecrets(shown.body), truncated } };
}

export function withExcerpts(engine: PaymentEngine, receipts: Receipt[], mostBytes?: number): Promise<Receipt[]> {
  const few = pLimit(8);
  return Promise.all(receipts.map((receipt) => few(() => withExcerpt(engine, receipt, mostBytes))));
}

/** A receipt as the API gives it. */
export function fullReceipt(engine: PaymentEngine, payment: Payment, audience: Audience): Promise<Receipt> {
  return withExcerpt(engine, receiptOf(payment, audience));
}
