import type { Json } from "@/lib/core/json";
import { type Merchants, readByStatus } from "@/lib/payments/merchants";
import {
  notPublic,
  type Order,
  type PricedQuote,
  type Quote,
  type Rail,
  type UnreadableQuote,
} from "@/lib/payments/rail";
import { payeeOf } from "@/lib/screening/payee";
import { isValued, type Offer, type ValuedOffer } from "./offer";
import { type OfferSheet, readOffers } from "./read-offers";

const walletsOf = (offers: Offer[]): string[] => [...new Set(offers.flatMap(({ payTo }) => payTo))];

export function unreadableQuote({ offers, merchantText, notSignedIn }: OfferSheet): UnreadableQuote {
  const [problem] = offers.flatMap((offer) => (isValued(offer) ? [] : [offer.problem]));
  const unquoted = notSignedIn
    ? `The merchant asks for a sign-in, but ${notSignedIn}.`
    : "The merchant asked for payment but gave no quote.";
  const reason = problem ? `The merchant's offer ${problem}.` : unquoted;
  return { state: "unreadable", reason, payTo: walletsOf(offers), merchantText };
}

function summaryOf({ protocol, scheme, network, asset }: ValuedOffer): Record<string, string> {
  return {
    protocol,
    scheme,
    asset: asset?.symbol ?? "USD",
    ...(network && { network: network.id, networkName: network.name }),
    ...(network?.testnet && { funds: "test tokens" }),
  };
}

export function priced(offer: ValuedOffer, { merchantText, description }: OfferSheet, terms: Json): PricedQuote {
  const { priceMicros, payTo } = offer;
  const summary = summaryOf(offer);
  return { state: "priced", priceMicros, binding: true, payTo, summary, merchantText, description, terms };
}

/** Sends the order's request unpaid, once, and has `judge` price the offers if the answer is a 402. */
export async function checkPrice(
  { request, challenge, maySignIn }: Order,
  merchants: Merchants,
  judge: (sheet: OfferSheet) => Quote | Promise<Quote>,
  readUnpaid?: Rail["readUnpaid"],
): Promise<Quote> {
  if (challenge) return judge(readOffers(challenge));
  if (!request) return { state: "unreadable", reason: "The payment has no URL to ask for a price." };
  const exchange = await merchants.call(request);
  if (exchange.state === "not_public") return notPublic(exchange.reason);
  if (exchange.state === "failed") {
    return { state: "unreadable", reason: `The merchant could not be asked for its price: ${exchange.reason}.` };
  }
  const answer = await (readUnpaid?.({ request, maySignIn }, exchange.response) ?? readByStatus(exchange.response));
  if ("challenge" in answer) return judge(readOffers(answer.challenge));
  const { response } = answer;
  // A redirect is never followed. It is handed back, as it is how a merchant says where a finished job is.
  if (response.status < 400) return { state: "free", response };
  return {
    state: "unreadable",
    reason: `The merchant gave no quote: it answered with status ${response.status}.`,
    response,
  };
}

/** Another wallet picks the offer, so the price is the dearest, and one that cannot be valued leaves it unknown. */
function priceDearest(sheet: OfferSheet): Quote {
  const valued = sheet.offers.filter(isValued);
  const real = valued.filter(({ network }) => !network?.testnet);
  const [dearest] = (real.length > 0 ? real : valued).toSorted((a, b) => b.priceMicros - a.priceMicros);
  if (!dearest || valued.length < sheet.offers.length) return unreadableQuote(sheet);
  // Such a wallet can be held to one exact price only if every offer asks it.
  const onePrice = valued.every((offer) => offer.priceMicros === dearest.priceMicros && offer.scheme !== "upto");
  return { ...priced(dearest, sheet, { onePrice }), binding: false, payTo: walletsOf(valued) };
}

/** Any host may serve a wallet payee, so only the recipient ties the two together, and MPP lets an offer omit it. */
function unnamedRecipient({ payee }: Order, { offers }: OfferSheet): Quote | undefined {
  if (payeeOf(payee).kind !== "wallet" || offers.filter(isValued).every(({ payTo }) => payTo.length > 0))
    return undefined;
  const reason = `The merchant's offer names no recipient, so it may not pay ${payee}.`;
  return { state: "refused", finding: { code: "url_not_payee", reason } };
}

/** The price check for a wallet that fetches its own quote when it pays. */
export function createWalletPriceCheck(merchants: Merchants): (order: Order) => Promise<Quote> {
  return (order) => checkPrice(order, merchants, (sheet) => unnamedRecipient(order, sheet) ?? priceDearest(sheet));
}
