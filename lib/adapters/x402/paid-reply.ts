import { z } from "zod";
import type { RailEvidence } from "@/lib/payments/rail";
import { isSuccess, type MerchantAnswer } from "./merchant-client";
import { nameSchema, parseBase64Json, parseJsonObject } from "./offer";

const MAX_ERROR_LENGTH = 300;

const receiptSchema = z.object({
  success: z.boolean(),
  transaction: z
    .string()
    .regex(/^0x[0-9a-f]{64}$/i)
    .optional()
    .catch(undefined),
  errorReason: nameSchema.optional().catch(undefined),
});

const COUNTED = "It stays counted until the chain or the owner settles it; do not pay again.";

function complaintOf({ headers, response }: MerchantAnswer): string | undefined {
  const { error } = parseBase64Json(headers["payment-required"] ?? "") ?? parseJsonObject(response.body) ?? {};
  return typeof error === "string" ? error.slice(0, MAX_ERROR_LENGTH) : undefined;
}

/**
 * Reads the answer to a paid request. No answer proves that money did not move:
 * the merchant holds the signature, and can settle it whatever it replied.
 */
export function readPaidReply(answer: MerchantAnswer): { settled: boolean; evidence: RailEvidence } {
  const { headers, response } = answer;
  const header = headers["payment-response"] ?? headers["x-payment-response"] ?? "";
  const receipt = receiptSchema.safeParse(parseBase64Json(header)).data;
  const seen = { merchantStatus: response.status, txHash: receipt?.transaction };
  if (receipt?.success) return { settled: true, evidence: seen };
  if (isSuccess(response.status)) {
    const userMessage = `The merchant delivered, but sent no proof of payment. ${COUNTED}`;
    return { settled: false, evidence: { ...seen, errorCode: "no_receipt", userMessage } };
  }
  const userMessage = `The merchant answered ${response.status}, but holds a signature that it can still settle. ${COUNTED}`;
  const errorCode = receipt?.errorReason ?? "merchant_refused";
  return { settled: false, evidence: { ...seen, errorCode, userMessage, error: complaintOf(answer) } };
}
