import { callWithCarriedPayment } from "@/lib/adapters/x402/carriers/carried";
import { isTripwireError } from "@/lib/core/errors";
import { type Clock, HOUR, SECOND } from "@/lib/core/time";
import { type Content, type Merchants, readChallenge } from "@/lib/payments/merchants";
import type { Clearance, Order, Preparation, PreparedPayment, Quote, Rail, RailOutcome } from "@/lib/payments/rail";
import { firstBytes } from "@/lib/system/streams";
import { checkedOffer, type PayableOffer, priceCheapest, sameOfferOn, schemeNamed } from "./offers/direct-quote";
import { isJsonObject } from "./offers/offer";
import { checkPrice } from "./offers/price-check";
import { readOffers } from "./offers/read-offers";
import { extensionsWithId, identifierIn } from "./offers/x402-offers";
import { readPaidReply } from "./paid-reply";
import type { Refusal, Signer, Wallet } from "./schemes/scheme";
import { readUnpaid } from "./sign-in";
import { type SignedRequest, signedRequestSchema } from "./signed-request";
import { accountsOf } from "./wallet/accounts";
import { keptOnceOpen, openWallet, type OpenWalletSettings } from "./wallet/wallet";

interface X402RailOptions extends Wallet {
  merchants: Merchants;
  clock: Clock;
}

export type X402Settings = Omit<X402RailOptions, keyof Wallet> & OpenWalletSettings;

const refused = (errorCode: string, why: string): Preparation => ({
  state: "refused",
  errorCode,
  userMessage: `${why} Nothing was signed.`,
});

async function quote(order: Order, options: X402RailOptions): Promise<Quote> {
  try {
    // Nobody should be asked to check a payment that the wallet cannot sign.
    await options.account();
  } catch (error) {
    if (!isTripwireError(error)) throw error;
    const reason = "The x402 wallet is missing or locked. The owner can see why with `tripwire doctor`.";
    return { state: "refused", finding: { code: "rail_not_configured", reason } };
  }
  const answer = await checkPrice(
    order,
    options.merchants,
    (sheet) => priceCheapest(sheet, order, options),
    (call, response) => readUnpaid(call, response, options),
  );
  return answer.state === "unreadable" ? { ...answer, isFinal: true } : answer;
}

/** An MPP challenge lives for minutes, and an approval may take longer. The same terms may then be signed under a new one. */
async function signerFor(offer: PayableOffer, order: Order, options: X402RailOptions): Promise<Signer | Refusal> {
  const occasion = { paymentId: order.paymentId };
  const signer = await offer.prepare(occasion);
  if (typeof signer === "function" || signer.errorCode !== "challenge_spent" || !order.request) return signer;

  const exchange = await options.merchants.call(order.request);
  const sheet = exchange.state === "answered" && readOffers(await readChallenge(exchange.response));
  const renewed = sheet && sameOfferOn(sheet, offer, order, options);
  return renewed
    ? renewed.prepare(occasion)
    : { ...signer, reason: `${signer.reason} The merchant did not offer the same terms again.` };
}

async function prepare({ order, quote }: Clearance, options: X402RailOptions): Promise<Preparation> {
  if (quote?.state !== "priced" || !order.request) {
    return refused(
      "price_unreadable",
      "This rail signs only a quote that it could read, even with the owner's approval.",
    );
  }
  const offer = checkedOffer(quote, order, options);
  if (typeof offer === "string") return refused("offer_not_payable", `The merchant's offer ${offer}.`);
  const { priceMicros: amountMicros, payWith: scheme, source } = offer;
  if (amountMicros > order.maxMicros) return refused("price_above_amount", "The price is above the approved amount.");
  const signer = await signerFor(offer, order, options);
  if (typeof signer !== "function") return refused(signer.errorCode, signer.reason);

  const unpaid = order.request;
  const carrier = isJsonObject(quote.terms) ? quote.terms.carrier : undefined;
  const sign = async (): Promise<PreparedPayment> => {
    const { headers, authorization } = await signer(extensionsWithId(source.envelope, order.idempotencyKey));
    const request = { ...unpaid, headers: { ...unpaid.headers, ...headers } };
    // An MPP offer names no time for its answer, so it is given as long as its signature lives.
    const validForMs = Math.max(authorization.validBefore * SECOND - options.clock.now(), 0);
    const windowMs = Math.min(
      offer.protocol === "MPP" ? validForMs : Number(source.entry.maxTimeoutSeconds) * SECOND,
      HOUR,
    );
    return {
      request: signedRequestSchema.parse({ request, scheme, authorization, amountMicros, windowMs, carrier }),
      // The authorization's own end is the only bound on when the money can move.
      callLandsWithinMs: 0,
      validUntil: authorization.validBefore * SECOND,
      onChain: { network: authorization.network, ref: authorization.nonce },
      ...(schemeNamed(scheme).merchantSetsNonce && { refMayRepeat: true }),
      ...(identifierIn(source.envelope) && { replaysAnswer: true }),
    };
  };
  return { state: "ready", sign };
}

async function lookup(signed: SignedRequest, wallet: Wallet, claimedTx?: string): Promise<RailOutcome> {
  const proof = await schemeNamed(signed.scheme).lookup(signed, wallet, claimedTx);
  return proof.state === "paid" ? { ...proof, vouchedBy: "chain" } : proof;
}

async function send(
  signed: SignedRequest,
  isFirst: boolean,
  content: Content | undefined,
  options: X402RailOptions,
): Promise<RailOutcome> {
  const { request, authorization, amountMicros, windowMs, carrier } = signed;
  if (!isFirst && options.clock.now() >= authorization.validBefore * SECOND) return lookup(signed, options);
  const named = { chain: authorization.network, ref: authorization.nonce };
  const exchange = await (carrier
    ? callWithCarriedPayment(options.merchants, { ...request, content }, carrier, { windowMs })
    : options.merchants.call({ ...request, content }, { windowMs }));

  if (exchange.state !== "answered") {
    const error = exchange.reason;
    if (isFirst && !(exchange.state === "failed" && exchange.connected)) {
      const userMessage = "The merchant could not be reached, so the signature never left this machine.";
      return { state: "not_paid", ...named, errorCode: "merchant_unreachable", userMessage, error };
    }
    const proof = await lookup(signed, options);
    if (proof.state === "paid") return { ...named, ...proof, error };
    const userMessage = "The merchant's answer was lost, and it may have settled the payment. Do not pay again.";
    return { state: "unknown", ...named, errorCode: "no_answer", userMessage, error };
  }

  const { isMetered } = schemeNamed(signed.scheme);
  const { settled, evidence } = await readPaidReply(exchange.response, isMetered);
  if (settled) {
    // A figure below the ceiling is taken from the chain alone. Until the chain shows one, the ceiling is booked.
    const shown = isMetered ? await lookup(signed, options, evidence.txHash) : undefined;
    return {
      state: "paid",
      ...named,
      ...evidence,
      amountMicros,
      vouchedBy: "merchant",
      ...(shown?.state === "paid" && shown),
    };
  }
  const { response } = evidence;
  const proof = await lookup(signed, options);
  if (!isFirst && response.status >= 400) {
    // A merchant refuses a payment that it has already settled. That must not replace what it delivered before.
    await firstBytes(response.body, 0);
    return { ...named, ...proof };
  }
  if (proof.state === "paid") return { ...named, merchantStatus: response.status, ...proof, response };
  return { state: "unknown", ...named, ...evidence };
}

/** Pays x402 and MPP merchants from Tripwire's own wallet. */
export function x402RailFrom(settings: X402Settings): Rail {
  const options = { ...settings, ...openWallet(settings) };
  return {
    name: "x402",
    mode: "live",
    // One nonce settles once.
    resendIsSafe: true,
    quote: (order) => quote(order, options),
    readUnpaid: (call, response) => readUnpaid(call, response, options),
    prepare: (clearance) => prepare(clearance, options),
    send: ({ request }, attempt, content) =>
      send(signedRequestSchema.parse(request), attempt === "first", content, options),
    lookup: ({ request }, { evidence }) => lookup(signedRequestSchema.parse(request), options, evidence.txHash),
    forLookup(saved) {
      const { request, carrier, ...rest } = saved as SignedRequest;
      return { ...rest, request: { url: request.url, method: request.method, headers: {} } };
    },
    accounts: keptOnceOpen(() => accountsOf(options)),
  };
}
