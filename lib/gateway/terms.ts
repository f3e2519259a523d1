import { TripwireError } from "@/lib/core/errors";
import { positiveUsdSchema } from "@/lib/core/money/schema";
import { SECOND } from "@/lib/core/time";
import { parseInput } from "@/lib/core/validation";
import { intentRequestSchema, tagsSchema } from "@/lib/ladder/intent";
import { unescape } from "node:querystring";
import { z } from "zod";
import type { HeaderMap } from "./headers";

const DEFAULT_WAIT_SECONDS = 120;
const MAX_WAIT_SECONDS = 3600;
const WAIT_ADVICE = `must be a number of seconds from 0 to ${MAX_WAIT_SECONDS}`;

const { agentTask, purpose, category, payee, payeeName, mandateId, requestKey } = intentRequestSchema.shape;

/** Node hands a header over byte by byte. */
const utf8 = (value: string): string => unescape(Buffer.from(value, "latin1").toString());

function tagsIn(text: string, context: z.RefinementCtx): Record<string, string> {
  const pairs = text.split(",").filter((pair) => pair.trim() !== "");
  const entries = pairs.map((pair) => /^([^=]*)=(.*)$/.exec(pair)?.slice(1) ?? []);
  if (entries.some(({ length }) => length === 0)) context.addIssue("must look like project=atlas, run=42");
  return Object.fromEntries(entries.map(([name = "", value = ""]) => [utf8(name).trim(), utf8(value)]));
}

const decodedText = z.string().transform(utf8);

const HEADERS = {
  "Tripwire-Key": z.string(),
  "Tripwire-Task": decodedText.pipe(agentTask),
  "Tripwire-Purpose": decodedText.pipe(purpose),
  "Tripwire-Category": decodedText.pipe(category),
  "Tripwire-Payee": decodedText.pipe(payee),
  "Tripwire-Payee-Name": decodedText.pipe(payeeName),
  "Tripwire-Max-Usd": positiveUsdSchema,
  "Tripwire-Mandate": mandateId,
  "Tripwire-Tags": z.string().transform(tagsIn).pipe(tagsSchema),
  "Tripwire-Wait": z.coerce.number(WAIT_ADVICE).min(0, WAIT_ADVICE).max(MAX_WAIT_SECONDS, WAIT_ADVICE),
  "Idempotency-Key": requestKey,
};

export const GATEWAY_HEADERS = Object.keys(HEADERS);
const OWN_HEADERS = GATEWAY_HEADERS.filter((name) => name.startsWith("Tripwire-"));
const headersSchema = z.object(HEADERS).partial();
const termsSchema = headersSchema.transform((given) => ({
  task: given["Tripwire-Task"],
  purpose: given["Tripwire-Purpose"],
  category: given["Tripwire-Category"],
  payee: given["Tripwire-Payee"],
  payeeName: given["Tripwire-Payee-Name"],
  maxUsd: given["Tripwire-Max-Usd"],
  mandateId: given["Tripwire-Mandate"],
  tags: given["Tripwire-Tags"],
  requestKey: given["Idempotency-Key"],
  /** How long to wait for a decision. */
  waitMs: (given["Tripwire-Wait"] ?? DEFAULT_WAIT_SECONDS) * SECOND,
}));

/** What a caller may say about a purchase, beside the request itself. */
export type Terms = Partial<z.output<typeof termsSchema>> & { waitMs: number };

/** A mistyped header is refused: ignoring `Tripwire-Max-USDC` would lift the ceiling that its sender meant to set. */
export function termsOf(headers: HeaderMap): Terms {
  const isUnknown = (name: string): boolean =>
    name.startsWith("tripwire-") && !OWN_HEADERS.some((own) => own.toLowerCase() === name);
  const unknown = Object.keys(headers).find(isUnknown);
  if (unknown) {
    const known = `The gateway reads ${OWN_HEADERS.join(", ")}.`;
    throw new TripwireError("invalid_request", `The header ${unknown.slice(0, 60)} is unknown. ${known}`);
  }
  const sent = GATEWAY_HEADERS.map((name) => [name, headers[name.toLowerCase()]]).filter(
    ([, value]) => value !== undefined,
  );
  return parseInput(termsSchema, Object.fromEntries(sent), "A header");
}
