import { z } from "zod";

/** What is committed before anything is sent. Whoever holds its headers can settle the payment. */
export const signedRequestSchema = z.object({
  request: z.object({
    url: z.string(),
    method: z.string(),
    headers: z.record(z.string(), z.string()),
    body: z.json().optional(),
  }),
  /** Release 0.1.0 had one scheme, and did not name it. */
  scheme: z.string().default("exactEvm"),
  /** `validBefore` is in seconds. A scheme adds whatever else it needs to look the payment up. */
  authorization: z.object({ network: z.string(), nonce: z.string(), validBefore: z.int() }).catchall(z.json()),
  amountMicros: z.int(),
  /** Present when the payment goes inside an MCP call or an A2A message, and not in its header. */
  carrier: z.record(z.string(), z.json()).optional(),
  /** How long the merchant said it may take. */
  windowMs: z.int().optional(),
});

export type SignedRequest = z.output<typeof signedRequestSchema>;
