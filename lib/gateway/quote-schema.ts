import { z } from "zod";
import { strictObject } from "@/lib/core/validation";
import { CODES } from "@/lib/ladder/codes";
import { intentRequestSchema, merchantUrlSchema } from "@/lib/ladder/intent";

const { method, headers, body, bodyBase64 } = intentRequestSchema.shape;

/** A request to a merchant, for the ways in that carry only JSON. */
export const writtenRequestSchema = strictObject({
  url: merchantUrlSchema,
  method: method.describe("GET, or POST with a body, unless given."),
  headers,
  body,
  bodyBase64,
});

const offerSchema = z.object({
  protocol: z.string(),
  priceUsd: z.number().nullable(),
  payTo: z.array(z.string()),
  scheme: z.string().optional(),
  network: z.string().optional(),
  asset: z.string().optional(),
  problem: z.string().optional().describe("Why it has no price."),
});

export const priceQuoteSchema = z.object({
  priceUsd: z.number().nullable().describe("What the rail would pay: 0 for a free answer, null when it is not known."),
  payable: z.boolean().describe("The rail can pay it, within the agent's cap. A payment is still checked as usual."),
  offers: z.array(offerSchema).describe("Every way to pay that the merchant gave."),
  reason: z.string().optional().describe("Why it is not payable."),
  code: z.enum(CODES).optional().describe("The same, as a receipt would name it."),
  description: z.string().optional().describe("What the merchant says it sells. Screened, and untrusted."),
});

export type QuoteRequest = z.input<typeof writtenRequestSchema>;
export type WrittenRequest = z.output<typeof writtenRequestSchema>;
export type PriceQuote = z.output<typeof priceQuoteSchema>;
