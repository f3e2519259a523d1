import type { Json } from "@/lib/core/json";
import type { Micros } from "@/lib/core/money/usd";
import type { PricedQuote, Quote } from "@/lib/payments/rail";
import { isJsonObject, isValued, type JsonObject, type ValuedOffer } from "./offer";
import { identifierIn } from "./payment-identifier";
import * as registry from "./schemes";
import type { Scheme, X402Offer } from "./schemes/scheme";
import { summaryOf, unreadableQuote } from "./price-check";
import type { OfferSheet } from "./read-offers";
import { readX402Offers } from "./x402-offers";

/** A paid request echoes parts of the quote, and more than this could pass the merchant's own limit on headers. */
const MAX_ECHO_LENGTH = 4096;

export const SCHEMES: Record<string, Scheme> = registry;

export interface PayableOffer extends X402Offer {
  /** Its name in the registry. */
  payWith: string;
}

/** The offer with the scheme that pays it, or what stands in the way, worded to follow "The merchant's offer …". */
function asPayable(offer: ValuedOffer, networks: readonly string[]): PayableOffer | string {
  const { source, network } = offer;
  if (!source || !network) return "is an MPP challenge, and this rail pays only x402";
  const schemes = Object.entries(SCHEMES).filter(([, { family = "eip155" }]) => network.id.startsWith(family));
  const verdicts = schemes
    .filter(([, { name }]) => name === offer.scheme)
    .map(([payWith, scheme]) => {
      const payable = { ...offer, source, network, payWith };
      return scheme.obstacle(payable, networks) ?? payable;
    });
  const names = [...new Set(schemes.map(([, { name }]) => name))].join(" and ");
  const unknown = `uses the ${offer.scheme} scheme, and this rail pays only ${names}`;
  return verdicts.find((verdict) => typeof verdict !== "string") ?? verdicts[0] ?? unknown;
}

/** The quote, cut down to the one offer and what must be echoed with it. */
function termsOf({ source: { entry, envelope } }: PayableOffer): JsonObject {
  const { x402Version, resource, extensions } = envelope;
  const echoed = (parts: Record<string, Json | undefined>): JsonObject =>
    Object.fromEntries(
      Object.entries(parts).filter(
        ([, value]) => value !== undefined && JSON.stringify(value).length <= MAX_ECHO_LENGTH,
      ),
    ) as JsonObject;
  // However long the others are, a payment may be refused without this one.
  const least = echoed({ extensions: identifierIn(envelope) });
  return { ...least, ...echoed({ x402Version, resource, extensions }), accepts: [entry] };
}

function priced(
  offer: ValuedOffer,
  { merchantText, description }: OfferSheet,
  terms: PricedQuote["terms"],
): PricedQuote {
  const { priceMicros, payTo } = offer;
  return {
    state: "priced",
    priceMicros,
    binding: true,
    payTo,
    summary: summaryOf(offer),
    merchantText,
    description,
    terms,
  };
}

/** Tripwire signs, so it picks: the cheapest offer it can pay, whatever else is on the sheet. */
export function priceCheapest(sheet: OfferSheet, networks: readonly string[], maxMicros: Micros): Quote {
  const valued = sheet.offers.filter(isValued).toSorted((a, b) => a.priceMicros - b.priceMicros);
  const verdicts = valued.map((offer) => asPayable(offer, networks));
  const chosen = verdicts.find((verdict) => typeof verdict !== "string");
  if (chosen) return priced(chosen, sheet, termsOf(chosen));

  const [cheapest] = valued;
  if (!cheapest) return unreadableQuote(sheet);
  // That the agent understated the price matters more than that the rail could not have paid it.
  if (cheapest.priceMicros > maxMicros) return priced(cheapest, sheet, null);
  const reason = `The merchant's offer ${[...new Set(verdicts)].slice(0, 3).join("; another ")}.`;
  return { state: "refused", finding: { code: "rail_not_configured", reason } };
}

/** Reads the saved terms afresh: the listed networks may have changed while the payment waited. */
export function checkedOffer({ terms, priceMicros }: PricedQuote, networks: readonly string[]): PayableOffer | string {
  const [offer] = isJsonObject(terms) ? readX402Offers(terms).offers : [];
  if (!offer || !isValued(offer) || offer.priceMicros !== priceMicros) return "was not saved as one this rail can sign";
  return asPayable(offer, networks);
}
