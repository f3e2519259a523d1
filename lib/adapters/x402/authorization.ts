import { z } from "zod";
import { addressSchema, hexSchema } from "./payable";

/** What names one EIP-3009 authorization on a chain. */
const authorizationSchema = z.object({
  network: z.string(),
  from: addressSchema,
  nonce: hexSchema,
  /** In seconds, as the token contract reads it. */
  validBefore: z.int(),
});

export type Authorization = z.output<typeof authorizationSchema>;

/** What is committed before anything is sent. Whoever holds its headers can settle the payment. */
export const signedRequestSchema = z.object({
  request: z.object({
    url: z.string(),
    method: z.string(),
    headers: z.record(z.string(), z.string()),
    body: z.json().optional(),
  }),
  authorization: authorizationSchema,
  amountMicros: z.int(),
  /** How long the merchant said it may take. */
  windowMs: z.int().optional(),
});

export type SignedRequest = z.output<typeof signedRequestSchema>;
