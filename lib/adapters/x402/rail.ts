import { isTripwireError } from "@/lib/core/errors";
import { formatUsd } from "@/lib/core/money/usd";
import { type Clock, HOUR, isoTime, SECOND } from "@/lib/core/time";
import type { Content, Merchants } from "@/lib/payments/merchants";
import type { Clearance, Order, Preparation, PreparedPayment, Quote, Rail, RailOutcome } from "@/lib/payments/rail";
import { firstBytes } from "@/lib/system/streams";
import type { LocalAccount } from "viem";
import { type SignedRequest, signedRequestSchema } from "./authorization";
import type { Chain } from "./chain";
import { checkedOffer, priceCheapest } from "./direct-quote";
import { readPaidReply } from "./paid-reply";
import type { PayableOffer } from "./payable";
import { checkPrice } from "./price-check";

export interface X402RailOptions {
  merchants: Merchants;
  /** Unlocks the wallet, or throws a `TripwireError` that says how to. */
  account: () => Promise<LocalAccount>;
  /** CAIP-2 ids. No other network is paid on. */
  networks: readonly string[];
  rpcUrl?: string;
  clock: Clock;
}

const refused = (errorCode: string, why: string): Preparation => ({
  state: "refused",
  errorCode,
  userMessage: `${why} Nothing was signed.`,
});

/** viem is slow to load, so the modules that need it are imported on first use. */
async function chainOf({ rpcUrl }: X402RailOptions): Promise<Chain | undefined> {
  return rpcUrl ? (await import("./chain")).connectChain(rpcUrl) : undefined;
}

async function quote(order: Order, options: X402RailOptions): Promise<Quote> {
  try {
    // Nobody should be asked to check a payment that the wallet cannot sign.
    await options.account();
  } catch (error) {
    if (!isTripwireError(error)) throw error;
    const reason = "The x402 wallet is missing or locked. The owner can see why with `tripwire doctor`.";
    return { state: "refused", finding: { code: "rail_not_configured", reason } };
  }
  const answer = await checkPrice(order, options.merchants, (sheet) =>
    priceCheapest(sheet, options.networks, order.maxMicros),
  );
  return answer.state === "unreadable" ? { ...answer, isFinal: true } : answer;
}

async function prepare({ order, quote }: Clearance, options: X402RailOptions): Promise<Preparation> {
  if (quote?.state !== "priced" || !order.request) {
    return refused(
      "price_unreadable",
      "This rail signs only a quote that it could read, even with the owner's approval.",
    );
  }
  const offer = checkedOffer(quote, options.networks);
  if (typeof offer === "string") return refused("offer_not_payable", `The merchant's offer ${offer}.`);
  const { priceMicros, network } = offer;
  if (priceMicros > order.maxMicros) return refused("price_above_amount", "The price is above the approved amount.");

  const account = await options.account();
  // A merchant would refuse an empty wallet too, but only after taking a signature that then has to expire.
  const balance = await (await chainOf(options))?.balance(network, account.address).catch(() => undefined);
  if (balance !== undefined && balance < priceMicros) {
    return refused(
      "insufficient_funds",
      `The wallet holds less than ${formatUsd(priceMicros)} of USDC on ${network.name}.`,
    );
  }

  const { signOffer, takesIdentifier } = await import("./sign");
  const unpaid = order.request;
  async function sign(offer: PayableOffer): Promise<PreparedPayment> {
    const { headers, authorization } = await signOffer(account, offer, order.idempotencyKey);
    const request = { ...unpaid, headers: { ...unpaid.headers, ...headers } };
    const windowMs = Math.min(offer.timeoutSeconds * SECOND, HOUR);
    return {
      request: signedRequestSchema.parse({ request, authorization, amountMicros: priceMicros, windowMs }),
      // The authorization's own end is the only bound on when the money can move.
      callLandsWithinMs: 0,
      ...(takesIdentifier(offer) && { replaysAnswer: true }),
      validUntil: authorization.validBefore * SECOND,
    };
  }
  return { state: "ready", sign: () => sign(offer) };
}

async function lookup({ authorization, amountMicros }: SignedRequest, options: X402RailOptions): Promise<RailOutcome> {
  const chain = authorization.network;
  const unknown = (userMessage: string): RailOutcome => ({ state: "unknown", chain, userMessage });
  const rpc = await chainOf(options);
  if (!rpc) return unknown("Set X402_RPC_URL, and payments like this one settle themselves from the chain.");
  const status = await rpc.statusOf(authorization).catch(() => undefined);
  const expiry = isoTime(authorization.validBefore * SECOND);
  switch (status?.state) {
    case "used":
      return { state: "paid", chain, amountMicros, ...(status.txHash && { txHash: status.txHash }) };
    case "dead":
      return {
        state: "not_paid",
        chain,
        errorCode: "expired_unused",
        userMessage: "The authorization expired unused.",
      };
    case "open":
      return unknown(`The authorization is unused so far. It is released once a block after ${expiry} is final.`);
    case "other_network":
      return unknown(`X402_RPC_URL does not serve ${chain}, so the chain could not be asked.`);
    case undefined:
      return unknown("X402_RPC_URL gave no usable answer.");
  }
}

async function send(
  signed: SignedRequest,
  isFirst: boolean,
  content: Content | undefined,
  options: X402RailOptions,
): Promise<RailOutcome> {
  const { request, authorization, amountMicros, windowMs } = signed;
  if (!isFirst && options.clock.now() >= authorization.validBefore * SECOND) return lookup(signed, options);
  const named = { chain: authorization.network, ref: authorization.nonce };
  const exchange = await options.merchants.call({ ...request, content }, { windowMs });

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

  const { settled, evidence } = await readPaidReply(exchange.response);
  if (settled) return { state: "paid", ...named, ...evidence, amountMicros };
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

/** Pays x402 merchants in USDC from Tripwire's own wallet. */
export function createX402Rail(options: X402RailOptions): Rail {
  return {
    name: "x402",
    mode: "live",
    // One nonce settles once.
    resendIsSafe: true,
    quote: (order) => quote(order, options),
    prepare: (clearance) => prepare(clearance, options),
    send: ({ request }, attempt, content) =>
      send(signedRequestSchema.parse(request), attempt === "first", content, options),
    lookup: ({ request }) => lookup(signedRequestSchema.parse(request), options),
  };
}
