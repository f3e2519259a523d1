import type { Challenge } from "@/lib/payments/merchants";
import { readMppOffers } from "./mpp-offers";
import { type Offer, type Offers, parseBase64Json, parseJsonObject, UTF8 } from "./offer";
import { readX402Offers } from "./x402-offers";

const MAX_OFFERS = 100;
const MAX_DESCRIPTION = 300;
const MAX_MERCHANT_TEXT = 8000;

export interface OfferSheet extends Pick<Challenge, "carrier" | "notSignedIn"> {
  offers: Offer[];
  merchantText?: string;
  description?: string;
}

const spoiled = (protocol: Offer["protocol"], problem: string): Offers => ({
  offers: [{ protocol, payTo: [], problem }],
  prose: [],
});

function fromHeader(header: string | undefined): Offers[] {
  if (header === undefined) return [];
  const quote = parseBase64Json(header);
  return [quote ? readX402Offers(quote) : spoiled("x402 v2", "is not base64 of JSON")];
}

function fromBody({ headers, body, isWhole }: Challenge): Offers[] {
  const text = UTF8.decode(body).trim();
  // The part that was not read could hold a dearer offer.
  if (!isWhole && /^(\{|$)/.test(text)) return [spoiled("x402 v1", "is too large or was cut short")];
  const quote = parseJsonObject(body);
  if (quote) return [readX402Offers(quote)];
  if (text.startsWith("{") && text.includes('"accepts"')) return [spoiled("x402 v1", "is not readable JSON")];
  return [{ offers: [], prose: headers["content-type"]?.includes("html") ? [] : [text] }];
}

/** Every offer in a 402, wherever it was put: the v2 header first, then the body, then MPP challenges. */
export function readOffers(challenge: Challenge): OfferSheet {
  const { headers, carrier, notSignedIn } = challenge;
  const parts = [
    ...fromHeader(headers["payment-required"]),
    ...fromBody(challenge),
    ...readMppOffers(headers["www-authenticate"] ?? ""),
  ];
  const offers = parts.flatMap((part) => part.offers);
  const prose = [...new Set(parts.flatMap((part) => part.prose))].join("\n").trim();
  return {
    offers:
      offers.length > MAX_OFFERS ? spoiled("x402 v2", `lists more than ${MAX_OFFERS} ways to pay`).offers : offers,
    merchantText: prose.slice(0, MAX_MERCHANT_TEXT) || undefined,
    description: parts.find((part) => part.description)?.description?.slice(0, MAX_DESCRIPTION),
    carrier,
    notSignedIn,
  };
}
