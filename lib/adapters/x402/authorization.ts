import { z } from "zod";
import { HTTP_METHODS } from "@/lib/ladder/intent";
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
    method: z.enum(HTTP_METHODS),
    headers: z.record(z.string(), z.string()),
    body: z.json().optional(),
  }),
  authorization: authorizationSchema,
  amountMicros: z.int(),
});

export type SignedRequest = z.output<typeof signedRequestSchema>;
