import { SECOND } from "@/lib/core/time";
import type { Order, Quote, UnreadableQuote } from "@/lib/payments/rail";
import { payeeOf } from "@/lib/screening/payee";
import { callMerchant, isSuccess, type MerchantAccess } from "./merchant-client";
import { isValued, type Offer, type ValuedOffer } from "./offer";
import { type OfferSheet, readOffers } from "./read-offers";

const QUOTE_TIMEOUT_MS = 10 * SECOND;

export interface PriceCheckOptions extends MerchantAccess {
  quoteTimeoutMs?: number;
}

const walletsOf = (offers: Offer[]): string[] => [...new Set(offers.flatMap(({ payTo }) => payTo))];

export function unreadableQuote({ offers, merchantText }: OfferSheet): UnreadableQuote {
  const [problem] = offers.flatMap((offer) => (isValued(offer) ? [] : [offer.problem]));
  const reason = problem ? `The merchant's offer ${problem}.` : "The merchant asked for payment but gave no quote.";
  return { state: "unreadable", reason, payTo: walletsOf(offers), merchantText };
}

export function summaryOf({ protocol, scheme, network, asset }: ValuedOffer): Record<string, string> {
  return {
    protocol,
    scheme,
    asset: asset?.symbol ?? "USD",
    ...(network && { network: network.id, networkName: network.name }),
    ...(network?.testnet && { funds: "test tokens" }),
  };
}

/** Sends the order's request unpaid, once, and has `judge` price the offers if the answer is a 402. */
export async function checkPrice(
  { request }: Order,
  options: PriceCheckOptions,
  judge: (sheet: OfferSheet) => Quote,
): Promise<Quote> {
  if (!request) return { state: "unreadable", reason: "The payment has no URL to ask for a price." };
  const exchange = await callMerchant(request, options, options.quoteTimeoutMs ?? QUOTE_TIMEOUT_MS);
  if (exchange.state === "not_public") {
    const reason = `${exchange.reason}. Merchants must be public https hosts, or listed in TRIPWIRE_PRIVATE_HOSTS.`;
    return { state: "refused", finding: { code: "url_not_public", reason } };
  }
  if (exchange.state === "failed") {
    return { state: "unreadable", reason: `The merchant could not be asked for its price: ${exchange.reason}.` };
  }
  const { status } = exchange.response;
  if (isSuccess(status)) return { state: "free", response: exchange.response };
  if (status === 402) return judge(readOffers(exchange));
  const answer = status < 400 ? `a redirect (${status}), which is never followed` : `status ${status}`;
  return { state: "unreadable", reason: `The merchant gave no quote: it answered with ${answer}.` };
}

/** Another wallet picks the offer, so the price is the dearest, and one that cannot be valued leaves it unknown. */
function priceDearest(sheet: OfferSheet): Quote {
  const valued = sheet.offers.filter(isValued);
  const real = valued.filter(({ network }) => !network?.testnet);
  const [dearest] = (real.length > 0 ? real : valued).toSorted((a, b) => b.priceMicros - a.priceMicros);
  if (!dearest || valued.length < sheet.offers.length) return unreadableQuote(sheet);
  return {
    state: "priced",
    priceMicros: dearest.priceMicros,
    binding: false,
    payTo: walletsOf(valued),
    summary: summaryOf(dearest),
    merchantText: sheet.merchantText,
    // Such a wallet can be held to one exact price only if every offer asks it.
    terms: { onePrice: valued.every((offer) => offer.priceMicros === dearest.priceMicros && offer.scheme !== "upto") },
  };
}

/** Any host may serve a wallet payee, so only the recipient ties the two together, and MPP lets an offer omit it. */
function unnamedRecipient({ payee }: Order, { offers }: OfferSheet): Quote | undefined {
  if (payeeOf(payee).kind !== "wallet" || offers.filter(isValued).every(({ payTo }) => payTo.length > 0))
    return undefined;
  const reason = `The merchant's offer names no recipient, so it may not pay ${payee}.`;
  return { state: "refused", finding: { code: "url_not_payee", reason } };
}

/** The price check for a wallet that fetches its own quote when it pays. */
export function createWalletPriceCheck(options: PriceCheckOptions): (order: Order) => Promise<Quote> {
  return (order) => checkPrice(order, options, (sheet) => unnamedRecipient(order, sheet) ?? priceDearest(sheet));
}
