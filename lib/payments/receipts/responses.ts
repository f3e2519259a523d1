import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, gt } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/json";
import { DAY } from "@/lib/core/time";
import { responses } from "@/lib/db/schema/payments";
import { sanitizeBody } from "@/lib/screening/sanitize";
import { readPayee } from "@/lib/payees/records";
import type { PaymentEngine, Work } from "@/lib/payments/engine";
import { type Payment, withDetails } from "@/lib/payments/state/payment";
import type { MerchantResponse } from "@/lib/payments/rail";
import type { ReceiptResponse } from "./schema";

const RECEIPT_BODY_BYTES = 64 * 1024;
const KEPT_FOR_MS = 7 * DAY;
/** Between stretches of a long scan: time enough for another payment to take several steps. */
const PAUSE_MS = 10;

export interface ScreenedResponse {
  summary: ReceiptResponse;
  original: Buffer;
  sanitized: Buffer | null;
}

function excerpt(body: Uint8Array): Pick<ReceiptResponse, "body" | "encoding"> {
  try {
    // Streaming drops a character that the cut went through, where a plain decode would refuse it.
    const text = new TextDecoder("utf-8", { fatal: true }).decode(body.subarray(0, RECEIPT_BODY_BYTES), {
      stream: true,
    });
    if (!text.includes("\0")) return { body: text };
  } catch {
    // Not UTF-8, so it is shown as bytes.
  }
  return { body: Buffer.from(body.subarray(0, (RECEIPT_BODY_BYTES / 4) * 3)).toString("base64"), encoding: "base64" };
}

/** Scans what a merchant returned. This can take a while, so it runs before the transaction that stores it. */
export async function screenResponse(
  engine: PaymentEngine,
  payment: Payment,
  response: MerchantResponse | undefined,
): Promise<ScreenedResponse | undefined> {
  if (!response) return undefined;
  const { trust } = await readPayee(engine.db.read, payment.payeeGroup);
  const mode = trust.markOnly ? "mark" : "remove";
  const { body, kinds } = await sanitizeBody(response.body, response.contentType, mode, () => sleep(PAUSE_MS));
  if (kinds.length > 0) {
    engine.log.warn({ paymentId: payment.id, payee: payment.payee, kinds, mode }, "a response held suspicious text");
  }
  const shown = excerpt(body);
  const shownBytes = Buffer.byteLength(shown.body, shown.encoding ?? "utf8");
  const summary = {
    status: response.status,
    contentType: response.contentType.slice(0, 200),
    ...shown,
    body: engine.hideSecrets(shown.body),
    truncated: response.truncated || body.length > Math.max(shownBytes, shown.encoding ? 0 : RECEIPT_BODY_BYTES),
    ...(response.truncated && { incomplete: true as const }),
    sanitized: kinds.length > 0,
    sha256: sha256(response.body),
  };
  return { summary, original: Buffer.from(response.body), sanitized: summary.sanitized ? Buffer.from(body) : null };
}

const delivered = ({ status }: ReceiptResponse): boolean => status >= 200 && status < 300;

/** Keeps a response with its payment. A later answer never replaces one that delivered the goods. */
export async function keepResponse(
  { tx }: Work,
  payment: Payment,
  screened: ScreenedResponse | undefined,
): Promise<Payment> {
  const kept = payment.details.response;
  if (!screened || (kept && (delivered(kept) || !delivered(screened.summary)))) return payment;
  const { summary, original: body, sanitized: sanitizedBody } = screened;
  const stored = { expiresAt: tx.now + KEPT_FOR_MS, contentType: summary.contentType, body, sanitizedBody };
  await tx.sql
    .insert(responses)
    .values({ paymentId: payment.id, ...stored })
    .onConflictDoUpdate({ target: responses.paymentId, set: stored });
  return withDetails(payment, { response: summary });
}

export async function readResponse(
  { db, clock }: PaymentEngine,
  paymentId: string,
  version: "original" | "sanitized",
): Promise<{ contentType: string; body: Buffer }> {
  const stillKept = and(eq(responses.paymentId, paymentId), gt(responses.expiresAt, clock.now()));
  const row = await db.read.select().from(responses).where(stillKept).get();
  if (!row) throw new TripwireError("not_found", `${paymentId} has no stored response. Responses are kept for 7 days.`);
  return { contentType: row.contentType, body: version === "original" ? row.body : (row.sanitizedBody ?? row.body) };
}
