import { jsonOrUndefined } from "@/lib/core/json";
import { usdDecimal } from "@/lib/core/money/usd";
import type { MerchantRequest } from "@/lib/payments/merchants";
import type { Clearance, PricedQuote } from "@/lib/payments/rail";
import { KB, formatBytes } from "@/lib/core/bytes";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { z } from "zod";

export type PayFrom = { kind: "allowance" } | { kind: "session"; sessionId: string };

/** As it is saved before the call. A repeat sends `args` unchanged, whatever the settings have become. */
export const executeRequestSchema = z.object({
  args: z.array(z.string()),
  url: z.url(),
  /** Absent when the owner approved a price that could not be read. */
  priceMicros: z.int().optional(),
  /** Absent when the allowance pays. */
  sessionId: z.string().optional(),
  /** The session was opened for this payment alone. */
  steppedUp: z.boolean(),
  /** Every offer asked one price, so a step-up's cap has no room for a second charge. */
  onePrice: z.boolean().optional(),
  preparedAt: z.number(),
});

export type ExecuteRequest = z.output<typeof executeRequestSchema>;

export function asksOnePrice({ terms }: PricedQuote): boolean {
  return z.object({ onePrice: z.literal(true) }).safeParse(terms).success;
}

/** The request as the price check sent it. Kite's parser could find another host or path in the agent's spelling. */
function asChecked(request: MerchantRequest): MerchantRequest {
  const { origin, pathname, search } = new URL(request.url);
  const lastOfEachName = new Map(Object.entries(request.headers).map((header) => [header[0].toLowerCase(), header]));
  return { ...request, url: origin + pathname + search, headers: Object.fromEntries(lastOfEachName.values()) };
}

/** Linux takes 128 KB in one argument. */
const MAX_BODY_BYTES = 100 * KB;

/** kpass takes a body only as JSON on its command line. */
export async function bodyArgument(request: MerchantRequest): Promise<{ json?: string } | { problem: string }> {
  const { body, content } = request;
  if (!content) return { json: body === undefined ? undefined : JSON.stringify(body) };
  const json = content.bytes <= MAX_BODY_BYTES ? await text(Readable.from(content.read())) : undefined;
  if (jsonOrUndefined(json) !== undefined) return { json };
  return {
    problem: `Kite can send only a JSON body of up to ${formatBytes(MAX_BODY_BYTES)}. The x402 rail sends any body.`,
  };
}

export async function buildExecuteRequest(
  { order, quote, sessionId: stepUpSession }: Clearance,
  payFrom: PayFrom,
  preparedAt: number,
): Promise<ExecuteRequest | { problem: string }> {
  if (!order.request) return { problem: "Kite pays a URL, and this payment has none." };
  const priced = quote?.state === "priced" ? quote : undefined;
  if (!priced && stepUpSession === undefined) {
    return { problem: "The price could not be read, and only a Kite step-up can cap such a payment." };
  }
  const { url, method, headers } = asChecked(order.request);
  const body = await bodyArgument(order.request);
  if ("problem" in body) return body;
  const sessionId = stepUpSession ?? (payFrom.kind === "session" ? payFrom.sessionId : undefined);
  const flags = Object.entries({
    "--url": url,
    // Both are always named: kpass defaults to POST, and to whichever session was approved last.
    "--method": method,
    "--session-id": sessionId,
    "--idempotency-key": order.idempotencyKey,
    "--amount": priced?.binding ? usdDecimal(priced.priceMicros) : undefined,
    "--headers": Object.keys(headers).length > 0 ? JSON.stringify(headers) : undefined,
    "--body": body.json,
  }).filter((flag): flag is [string, string] => flag[1] !== undefined);

  const unsafe = flags.find(([, value]) => value.startsWith("-"));
  if (unsafe) return { problem: `The value of ${unsafe[0]} starts with "-", which kpass could read as a flag.` };
  return {
    args: ["session", "execute", ...flags.flat(), ...(sessionId === undefined ? ["--use-allowance"] : [])],
    url,
    preparedAt,
    steppedUp: stepUpSession !== undefined,
    ...(priced && { priceMicros: priced.priceMicros, onePrice: asksOnePrice(priced) }),
    ...(sessionId !== undefined && { sessionId }),
  };
}
