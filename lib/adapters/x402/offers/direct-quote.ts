import * as registry from "@/lib/adapters/x402/schemes";
import type { Occasion, Refusal, Scheme, Signer, Wallet, X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import type { Json } from "@/lib/core/json";
import type { Order, PricedQuote, Quote } from "@/lib/payments/rail";
import { credentialHeader } from "./mpp-credential";
import { readSavedChallenge } from "./mpp-offers";
import { isJsonObject, isValued, type JsonObject, nameSchema, type ValuedOffer } from "./offer";
import { priced, unreadableQuote } from "./price-check";
import type { OfferSheet } from "./read-offers";
import { identifierIn, readX402Offers } from "./x402-offers";

/** A paid request echoes parts of the quote, and more than this could pass the merchant's own limit on headers. */
const MAX_ECHO_LENGTH = 4096;

const SCHEMES: Record<string, Scheme> = registry;

export interface PayableOffer extends X402Offer {
  /** Its name in the registry. */
  payWith: string;
  prepare(occasion: Occasion): Promise<Signer | Refusal>;
}

export function schemeNamed(name: string): Scheme {
  const scheme = SCHEMES[name];
  if (!scheme) throw new Error(`The scheme ${name} is not registered`);
  return scheme;
}

/** The offer with the scheme that pays it, or what stands in the way, worded to follow "The merchant's offer …". */
function asPayable(offer: ValuedOffer, { request }: Order, wallet: Wallet): PayableOffer | string {
  const { source, network } = offer;
  if (!source || !network) return "is in plain dollars, and this rail pays only in tokens";
  const method = offer.protocol === "MPP" ? String(source.entry.method) : undefined;
  if (
    method &&
    Object.keys(request?.headers ?? {}).some((name) => name.toLowerCase() === credentialHeader(source.entry))
  )
    return "is an MPP charge, whose credential would replace the request's own Authorization header";
  const verdicts = Object.entries(SCHEMES)
    .filter(([, { family = "eip155" }]) => network.id.startsWith(family))
    .filter(([, scheme]) => scheme.name === offer.scheme && scheme.method === method)
    .map(([payWith, scheme]) => {
      const payable = scheme.check({ ...offer, source, network }, wallet);
      if (typeof payable === "string") return payable;
      return { ...payable, payWith, prepare: (occasion: Occasion) => scheme.prepare(payable, wallet, occasion) };
    });
  const unknown = `uses the ${method ? `MPP method ${method}` : `${offer.scheme} scheme`}, which this rail cannot pay on ${network.name}`;
  return verdicts.find((verdict) => typeof verdict !== "string") ?? verdicts[0] ?? unknown;
}

/** The quote, cut down to the one offer and what must be echoed with it. */
function termsOf({ protocol, source: { entry, envelope } }: PayableOffer): JsonObject {
  if (protocol === "MPP") return { mpp: entry };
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

/** Names on the receipt the extensions that are too long to go back to the merchant. */
function withWhatIsLeftOut(quote: PricedQuote, { protocol, source }: PayableOffer): PricedQuote {
  const namesIn = (holder: Json): string[] =>
    isJsonObject(holder) && isJsonObject(holder.extensions) ? Object.keys(holder.extensions) : [];
  const echoed = namesIn(quote.terms);
  const leftOut = protocol === "MPP" ? [] : namesIn(source.envelope).filter((name) => !echoed.includes(name));
  if (leftOut.length === 0) return quote;
  const names = leftOut.slice(0, 10).map((name) => nameSchema.safeParse(name).data ?? "(unnamed)");
  return { ...quote, summary: { ...quote.summary, extensionsLeftOut: names.join(", ") } };
}

/**
 * The first offer that an account is known to have the funds for; else the first whose balance is unknown; else the first.
 * Where one offer is too dear for an account so are the rest, so a sheet costs one question for each way of paying.
 */
async function firstFunded(offers: PayableOffer[], order: Order): Promise<PayableOffer | undefined> {
  const wayOf = ({ payWith, network, asset }: PayableOffer): string => `${payWith} ${network.id} ${asset?.address}`;
  const affordable = offers.filter(({ priceMicros }) => priceMicros <= order.maxMicros);
  const candidates = affordable.filter((offer) => offer === affordable.find((first) => wayOf(first) === wayOf(offer)));
  let unproven: PayableOffer | undefined;
  for (const offer of candidates.length > 1 ? candidates : []) {
    const answer = await offer.prepare({ paymentId: order.paymentId, needsProofOfFunds: true }).catch(() => undefined);
    if (typeof answer === "function") return offer;
    if (answer?.errorCode === "funds_unknown") unproven ??= offer;
  }
  return unproven ?? offers[0];
}

/** The wallet of the cheapest offer on each other network: the one that would be paid if this network could not be. */
function elsewhere(offers: PayableOffer[], chosen: PayableOffer): Pick<PricedQuote, "payToElsewhere"> {
  const wallets = offers
    .filter((offer) => offer === offers.find(({ network }) => network.id === offer.network.id))
    .flatMap(({ network, payTo }) => (network.id === chosen.network.id ? [] : payTo))
    .filter((wallet) => !chosen.payTo.includes(wallet));
  return wallets.length > 0 ? { payToElsewhere: wallets } : {};
}

/** Tripwire signs, so it picks: the cheapest offer that a funded account can pay, whatever else is on the sheet. */
export async function priceCheapest(sheet: OfferSheet, order: Order, wallet: Wallet): Promise<Quote> {
  const valued = sheet.offers.filter(isValued).toSorted((a, b) => a.priceMicros - b.priceMicros);
  const verdicts = valued.map((offer) => asPayable(offer, order, wallet));
  const payable = verdicts.filter((verdict) => typeof verdict !== "string");
  const chosen = await firstFunded(payable, order);
  if (chosen) {
    const terms = { ...termsOf(chosen), ...(sheet.carrier && { carrier: sheet.carrier }) };
    return withWhatIsLeftOut({ ...priced(chosen, sheet, terms), ...elsewhere(payable, chosen) }, chosen);
  }

  const [cheapest] = valued;
  if (!cheapest) return unreadableQuote(sheet);
  // That the agent understated the price matters more than that the rail could not have paid it.
  if (cheapest.priceMicros > order.maxMicros) return priced(cheapest, sheet, null);
  const reason = `The merchant's offer ${[...new Set(verdicts)].slice(0, 3).join("; another ")}.`;
  return { state: "refused", finding: { code: "rail_not_configured", reason } };
}

/** Reads the saved terms afresh: the listed networks may have changed while the payment waited. */
export function checkedOffer({ terms, priceMicros }: PricedQuote, order: Order, wallet: Wallet): PayableOffer | string {
  const saved = isJsonObject(terms) ? terms : {};
  const [offer] = (isJsonObject(saved.mpp) ? readSavedChallenge(saved.mpp) : readX402Offers(saved)).offers;
  if (!offer || !isValued(offer) || offer.priceMicros !== priceMicros) return "was not saved as one this rail can sign";
  return asPayable(offer, order, wallet);
}

/** The offer on a newer sheet that asks exactly what the checked one did. */
export function sameOfferOn(
  sheet: OfferSheet,
  checked: PayableOffer,
  order: Order,
  wallet: Wallet,
): PayableOffer | undefined {
  const essence = ({ payWith, network, asset, units, payTo }: PayableOffer): string =>
    JSON.stringify([payWith, network.id, asset?.address, units, payTo]);
  return sheet.offers
    .filter(isValued)
    .map((offer) => asPayable(offer, order, wallet))
    .filter((offer) => typeof offer !== "string")
    .find((offer) => essence(offer) === essence(checked));
}
