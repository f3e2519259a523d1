import { z } from "zod";
import { MAX_QUOTE_BYTES, type MerchantResponse, readChallenge } from "@/lib/payments/merchants";
import type { RailEvidence } from "@/lib/payments/rail";
import { firstBytes, rewindable } from "@/lib/system/streams";
import { nameSchema, parseBase64Json, parseJsonObject, unitsSchema } from "./offers/offer";

const MAX_ERROR_LENGTH = 300;

/** Tripwire's own codes for a payment that needs no looking into. A merchant's reason must not pass for one. */
const OWN_CODES = ["nothing_charged", "not_sent"];

const receiptSchema = z.object({
  success: z.boolean(),
  transaction: z
    .string()
    // A hash on an EVM chain, and a signature on Solana.
    .regex(/^(0x[0-9a-fA-F]{64}|[1-9A-HJ-NP-Za-km-z]{64,88})$/)
    .optional()
    .catch(undefined),
  errorReason: nameSchema
    .refine((reason) => !OWN_CODES.includes(reason))
    .optional()
    .catch(undefined),
  amount: unitsSchema.optional().catch(undefined),
});

function receiptIn(headers: MerchantResponse["headers"]): z.output<typeof receiptSchema> | undefined {
  const x402 = parseBase64Json(headers["payment-response"] ?? headers["x-payment-response"] ?? "");
  const mpp = x402 ? undefined : parseBase64Json(headers["payment-receipt"] ?? "");
  return receiptSchema.safeParse(mpp ? { success: mpp.status === "success", transaction: mpp.reference } : x402).data;
}

const COUNTED = "It stays counted until the chain or the owner settles it; do not pay again.";

/** The merchant's own word on why it refused. The response is given back unread. */
async function complaintOf(response: MerchantResponse): Promise<{ error?: string; response: MerchantResponse }> {
  const { start, whole } = rewindable(response.body);
  const { bytes } = await firstBytes(start, MAX_QUOTE_BYTES);
  const { headers, body } = await readChallenge({ ...response, body: [bytes] });
  const said = parseBase64Json(headers["payment-required"] ?? "") ?? parseJsonObject(body) ?? {};
  // MPP complains in the form of RFC 9457.
  const error = said.error ?? said.detail;
  return {
    error: typeof error === "string" ? error.slice(0, MAX_ERROR_LENGTH) : undefined,
    response: { ...response, body: whole() },
  };
}

/**
 * Reads the answer to a paid request. No answer proves that money did not move:
 * the merchant holds the signature, and can settle it whatever it replied.
 */
export async function readPaidReply(
  response: MerchantResponse,
  isMetered = false,
): Promise<{ settled: boolean; evidence: RailEvidence & { response: MerchantResponse } }> {
  const receipt = receiptIn(response.headers);
  const seen = { merchantStatus: response.status, txHash: receipt?.transaction, response };
  if (receipt?.success && receipt.amount === "0") {
    const userMessage = `The merchant says that it charged nothing, but holds a signature that it can still settle. ${COUNTED}`;
    // A failed call will be tried again, and the merchant could then settle both signatures.
    const errorCode = isMetered && response.status < 400 ? "nothing_charged" : "no_receipt";
    return { settled: false, evidence: { ...seen, errorCode, userMessage } };
  }
  if (receipt?.success) return { settled: true, evidence: seen };
  if (response.status < 400) {
    const userMessage = `The merchant delivered, but sent no proof of payment. ${COUNTED}`;
    return { settled: false, evidence: { ...seen, errorCode: "no_receipt", userMessage } };
  }
  const userMessage = `The merchant answered ${response.status}, but holds a signature that it can still settle. ${COUNTED}`;
  const errorCode = receipt?.errorReason ?? "merchant_refused";
  return { settled: false, evidence: { ...seen, errorCode, userMessage, ...(await complaintOf(response)) } };
}
