import { createHmac } from "node:crypto";
import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { jsonOrUndefined } from "@/lib/core/json";
import { MINUTE } from "@/lib/core/time";
import type { BankEvent } from "@/lib/payouts/bank";
import { sameSecret } from "@/lib/system/keys";
import { wordSchema } from "./wire";

export const WEBHOOK_PATH = "/api/webhooks/airwallex";
export const MAX_WEBHOOK_BYTES = 64 * 1024;

const TOLERANCE_MS = 5 * MINUTE;

export interface Delivery {
  /** The `x-timestamp` header: epoch milliseconds, as text. */
  timestamp: string;
  /** The `x-signature` header. */
  signature: string;
  body: Uint8Array;
}

const text = z.string().max(200).optional().catch(undefined);
const subject = z.object({
  id: text,
  request_id: text,
  requestId: text,
  status: wordSchema.optional().catch(undefined),
});
const envelopeSchema = z.object({
  id: z.string().regex(/^[\w.:=-]{1,200}$/),
  name: z.string().regex(/^[\w.]{1,100}$/),
  data: subject.extend({ object: subject.optional().catch(undefined) }).catch({}),
});

export function signDelivery(secret: string, at: number, body: string): Delivery {
  const unsigned = { timestamp: String(at), body: Buffer.from(body) };
  return { ...unsigned, signature: signatureOf(secret, unsigned) };
}

function signatureOf(secret: string, { timestamp, body }: Omit<Delivery, "signature">): string {
  return createHmac("sha256", secret).update(timestamp).update(body).digest("hex");
}

/** Checks before it parses, and only ever with the subscription's secret: a key that the request brings proves nothing. */
export function verifyDelivery(secret: string, delivery: Delivery, now: number): BankEvent {
  if (!sameSecret(delivery.signature, signatureOf(secret, delivery))) {
    throw new TripwireError("unauthorized", "The webhook's signature is wrong. Check AWX_WEBHOOK_SECRET.");
  }
  if (!(Math.abs(now - Number(delivery.timestamp)) <= TOLERANCE_MS)) {
    throw new TripwireError("unauthorized", "The webhook was not signed within five minutes of now. Check the clock.");
  }
  const event = envelopeSchema.safeParse(jsonOrUndefined(Buffer.from(delivery.body).toString())).data;
  if (!event) throw new TripwireError("invalid_request", "The webhook is not a JSON event with an id and a name.");
  const { id, name, data } = event;
  const about = data.object ?? data;
  if (name.startsWith("payout.transfer.")) return { id, name, transferId: about.id, claimedStatus: about.status };
  if (!name.startsWith("conversion.")) return { id, name };
  return { id, name, requestId: about.requestId ?? about.request_id, claimedStatus: about.status };
}
