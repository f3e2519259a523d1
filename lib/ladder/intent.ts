import { positiveUsdSchema } from "@/lib/core/money/schema";
import { optional, strictObject } from "@/lib/core/validation";
import { z } from "zod";

const HTTP_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"] as const;

/** SQLite cuts text at a NUL and UTF-8 cannot hold half a surrogate pair: neither would read back as written. */
const UNSTORABLE = /[\0\p{Surrogate}]/u;

function text(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1, "must not be empty")
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine((value) => !UNSTORABLE.test(value), "must not hold a NUL or broken Unicode");
}

export const agentIdSchema = text(100).describe("Which agent is paying. An agent key overrides it.");

function isHttpsUrl(value: string): boolean {
  if (!URL.canParse(value)) return false;
  const url = new URL(value);
  return url.protocol === "https:" && !url.username && !url.password;
}

export const merchantUrlSchema = text(2000).refine(
  isHttpsUrl,
  "must be an https address with no user name or password",
);

const HEADER_NAME = /^[!#$%&'*+.^_`|~0-9a-z-]+$/i;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;
const RESERVED_HEADER =
  /^(host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|content-length|forwarded|x-forwarded-.*|x-payment.*|payment-.*)$/i;

function headerProblem(name: string, value: string): string | undefined {
  if (!HEADER_NAME.test(name)) return "is not a header name";
  if (!HEADER_VALUE.test(value)) return "must be one line of printable ASCII";
  const carriesPayment = name.toLowerCase() === "authorization" && /^\s*payment\b/i.test(value);
  return RESERVED_HEADER.test(name) || carriesPayment ? "is set by Tripwire; leave it out" : undefined;
}

const headersSchema = z.record(z.string(), z.string()).superRefine((headers, context) => {
  if (JSON.stringify(headers).length > 2000) context.addIssue("must be at most 2000 characters as JSON");
  for (const [name, value] of Object.entries(headers)) {
    const message = headerProblem(name, value);
    if (message) context.addIssue({ code: "custom", path: [name], message });
  }
});

export const tagsSchema = z
  .record(
    z.string().regex(/^[\w.-]{1,40}$/, "must be up to 40 letters, digits, dots, dashes or underscores"),
    text(100),
  )
  .refine((tags) => Object.keys(tags).length <= 20, "must be at most 20 tags");

export const invoiceSchema = strictObject({
  reference: text(100).refine((value) => /[\p{L}\p{N}]/u.test(value), "must hold a letter or a digit"),
  amount: z
    .string()
    .trim()
    .regex(/^(?=.*[1-9])\d{1,12}(\.\d{1,3})?$/, 'must be a decimal string above zero, such as "25.00"'),
  currency: z
    .string()
    .trim()
    .toUpperCase()
    .regex(/^[A-Z]{3}$/, "must be a three-letter code, such as EUR"),
});

/** What an agent sends. The payee is checked against the server's settings when the intent is submitted. */
export const intentRequestSchema = strictObject({
  agentId: optional(agentIdSchema),
  agentTask: text(500).describe("The task the agent was given."),
  payee: text(200).describe("The vendor's domain or wallet address."),
  payeeName: text(200).describe("The vendor's name, as a person would say it."),
  amountUsd: positiveUsdSchema.describe("The most that may be paid, in US dollars."),
  category: text(100).describe('The kind of purchase, such as "transcription".'),
  purpose: text(500).describe("What this purchase is for."),
  url: optional(merchantUrlSchema).describe(
    "The x402 endpoint to pay, on the payee's domain. Required in live mode, except for an invoice.",
  ),
  method: optional(z.string().trim().toUpperCase().pipe(z.enum(HTTP_METHODS))).describe("GET unless given."),
  requestKey: optional(text(200)).describe("Your id for this purchase. Sending it again never pays twice."),
  headers: optional(headersSchema).describe("Extra headers for the merchant."),
  body: optional(z.unknown()).describe(
    "For the merchant. A value is sent as JSON. A string is sent as it is when it holds a JSON object or list, or when `headers` names a Content-Type that is not JSON.",
  ),
  bodyBase64: optional(z.string().refine((text) => z.base64().safeParse(text).success, "must be base64")).describe(
    "Exact bytes for the merchant, in place of `body`.",
  ),
  tags: optional(tagsSchema).describe("Your own labels, such as a project or a run."),
  vendorText: optional(z.string().max(8000, "must be at most 8000 characters")).describe(
    "Invoice or quote text. It is screened and never obeyed.",
  ),
  mandateId: optional(text(100)).describe("The owner's mandate that this purchase falls under."),
  invoice: optional(invoiceSchema).describe("A registered supplier's invoice, to be paid by bank transfer."),
});

export type IntentRequest = z.output<typeof intentRequestSchema>;
export type InvoiceTerms = z.output<typeof invoiceSchema>;

/** A request body in the body store. The intent's `body` then only shows it, whole or in part. */
export interface StoredContent {
  sha256: string;
  bytes: number;
  contentType?: string;
  /** Of the body without what a client draws anew for each try: a multipart boundary, or the ids of a JSON-RPC call. */
  formSha256?: string;
}

/** What is submitted, by any way in. `agentTask` is empty when a gateway call stated none. */
export type IntentFields = Omit<IntentRequest, "method"> & { method?: string; content?: StoredContent };

/** An intent as the checks see it: its agent settled and its payee canonical. */
export type Intent = Omit<IntentFields, "agentId" | "method" | "bodyBase64"> & { agentId: string; method: string };
