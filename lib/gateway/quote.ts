import { isValued, type Offer } from "@/lib/adapters/x402/offers/offer";
import { readOffers } from "@/lib/adapters/x402/offers/read-offers";
import { formatUsd, toUsd } from "@/lib/core/money/usd";
import { denials } from "@/lib/ladder/blocks";
import type { Finding } from "@/lib/ladder/codes";
import type { Rules } from "@/lib/ladder/rules";
import type { Quote } from "@/lib/payments/rail";
import { screenText } from "@/lib/payments/receipts/screen-body";
import { bytesMeantBy, holdsKey } from "@/lib/payments/request-body";
import type { Runtime } from "@/lib/runtime/runtime";
import { type Admit, withAdmission } from "./admission";
import { type Asked, askMerchant, type Call, ceilingOf, readOrders } from "./ask-merchant";
import { headersForMerchant } from "./headers";
import { takeBody } from "./purchase";
import type { PriceQuote, WrittenRequest } from "./quote-schema";

/** A request written as JSON, as the merchant is to get it. */
export function callOf(
  runtime: Runtime,
  written: WrittenRequest,
  caller: Pick<Call, "agentId" | "terms" | "signal">,
): Call {
  const meant = bytesMeantBy(written);
  const named = Object.entries(written.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  const headers = { ...(meant && { "content-type": meant.type }), ...Object.fromEntries(named) };
  return {
    ...caller,
    url: Object.assign(new URL(written.url), { hash: "" }),
    method: written.method ?? (meant ? "POST" : "GET"),
    headers: headersForMerchant(headers, (value) => holdsKey(runtime, value), false),
    body: meant ? [meant.bytes] : [],
    isShort: !meant,
  };
}

/** Sends a call unpaid, under the same guards as a purchase, and never pays. */
export function askUnpaid(runtime: Runtime, call: Call): Promise<Asked> {
  async function ask(admit: Admit): Promise<Asked> {
    const { spool } = await takeBody(runtime, call, admit);
    const content = spool.bytes > 0 ? { bytes: spool.bytes, read: () => spool.read() } : undefined;
    return readOrders(runtime, admit)
      .then((orders) => askMerchant(runtime, call, content, orders))
      .finally(() => spool.release());
  }
  return withAdmission(runtime, call, ask);
}

function shownOffer(offer: Offer): PriceQuote["offers"][number] {
  const { protocol, payTo } = offer;
  if (!isValued(offer)) return { protocol, priceUsd: null, payTo, problem: `The offer ${offer.problem}.` };
  const { priceMicros, scheme, network, asset } = offer;
  return { protocol, priceUsd: toUsd(priceMicros), payTo, scheme, network: network?.id, asset: asset?.symbol };
}

const NOTHING_TO_PAY: Finding = { code: "nothing_to_pay", reason: "The merchant asks for no payment." };

function unpaidAnswer(status: number): Quote {
  if (status < 400) return { state: "refused", finding: NOTHING_TO_PAY };
  return { state: "unreadable", reason: `The merchant gave no quote: it answered with status ${status}.` };
}

function obstacleTo(quote: Quote, call: Call, rules: Rules): Finding | undefined {
  if (quote.state === "refused") return quote.finding;
  if (quote.state === "unreadable") return { code: "price_unreadable", reason: quote.reason };
  if (quote.state === "free" || quote.priceMicros === 0) return NOTHING_TO_PAY;
  const cap = ceilingOf(call, rules);
  if (quote.priceMicros <= cap) return denials(quote.payTo, call.agentId, rules)[0];
  return { code: "over_payment_cap", reason: `The price is above the cap of ${formatUsd(cap)} on one payment.` };
}

/** What a request would cost. It pays, reserves and stores nothing. */
export async function quoteFor(
  runtime: Runtime,
  agentId: string,
  written: WrittenRequest,
  left: AbortSignal,
): Promise<PriceQuote> {
  const done = new AbortController();
  const call = callOf(runtime, written, {
    agentId,
    terms: { waitMs: 0 },
    signal: AbortSignal.any([left, done.signal]),
  });
  const rules = await runtime.rules.read(runtime.db.read);
  // Hanging up drops a free answer unread.
  const asked = await askUnpaid(runtime, call).finally(() => done.abort());
  const { quote, challenge } = "response" in asked ? { quote: unpaidAnswer(asked.response.status) } : asked;
  const obstacle = obstacleTo(quote, call, rules);
  const { offers = [], description } = challenge ? readOffers(challenge) : {};
  return {
    priceUsd: quote.state === "priced" ? toUsd(quote.priceMicros) : obstacle === NOTHING_TO_PAY ? 0 : null,
    payable: !obstacle,
    offers: offers.map(shownOffer),
    reason: obstacle?.reason,
    code: obstacle?.code,
    description: description && (await screenText(description)),
  };
}
