import type { z } from "zod";
import type { Asset } from "@/lib/adapters/x402/assets";
import { challengeSchema, expiryOf, type MppChallenge } from "@/lib/adapters/x402/offers/mpp-credential";
import { base64Of } from "@/lib/adapters/x402/offers/offer";
import type { Json } from "@/lib/core/json";
import { formatUsd, type Micros } from "@/lib/core/money/usd";
import { SECOND } from "@/lib/core/time";
import { systemClock } from "@/lib/system/clock";
import type { Refusal, Signed, Wallet, X402Offer } from "./scheme";

/** A merchant may ask for a year. Until the signature dies, its amount cannot be released. */
export const MAX_VALIDITY_SECONDS = 3600;

/** mppx refuses a sponsored transaction with less than 15 s left. */
const LEAST_SECONDS_LEFT = 20;

/** A chain compares a signature's times with the real one. */
export const nowInSeconds = (): number => Math.floor(systemClock.now() / SECOND);

// What the checks return in place of a value is worded to follow "The merchant's offer …".

export function cannotPay({ asset, network }: X402Offer): string {
  return `is in ${asset?.symbol} on ${network.name}, which this rail cannot pay`;
}

export function unlisted({ network: { id, name } }: X402Offer, { networks }: Wallet): string | undefined {
  return networks.includes(id) ? undefined : `is on ${name}, and X402_NETWORKS does not list ${id}`;
}

/** `find` gives the networks of one kind that have a USDC to pay with. */
export function usdcNetworkOf<Found extends { usdc: Asset }>(
  offer: X402Offer,
  find: (id: string) => Found | undefined,
  wallet: Wallet,
): Found | string {
  const network = find(offer.network.id);
  if (!network || offer.asset?.address !== network.usdc.address) return cannotPay(offer);
  return unlisted(offer, wallet) ?? network;
}

export function signable<Terms extends object>(schema: z.ZodType<Terms>, terms: unknown): Terms | string {
  const { data, error } = schema.safeParse(terms);
  return data ?? `has a value for ${error?.issues[0]?.path.join(".")} that this rail does not sign for`;
}

/** An MPP offer's challenge and request. */
export function readCharge<Request extends object>(
  { source }: X402Offer,
  schema: z.ZodType<Request>,
): { challenge: MppChallenge; request: Request } | string {
  const challenge = signable(challengeSchema, source.entry);
  if (typeof challenge === "string") return challenge;
  const request = signable(schema, source.envelope);
  return typeof request === "string" ? request : { challenge, request };
}

export const spent = (why: string): Refusal => ({
  errorCode: "challenge_spent",
  reason: `The merchant's challenge ${why}.`,
});

export function lapsed(challenge: MppChallenge): Refusal | undefined {
  const secondsLeft = (expiryOf(challenge) ?? Infinity) - nowInSeconds();
  return secondsLeft < LEAST_SECONDS_LEFT ? spent(`has less than ${LEAST_SECONDS_LEFT} seconds left`) : undefined;
}

/** A merchant would refuse an empty wallet too, but only after taking a signature that then has to expire. */
export function tooLittle({ priceMicros, asset, network }: X402Offer, feeMicros: Micros = 0): Refusal {
  const reason = `The wallet holds less than ${formatUsd(priceMicros + feeMicros)} of ${asset?.symbol} on ${network.name}.`;
  return { errorCode: "insufficient_funds", reason };
}

/** The header of an x402 payment. The merchant compares what it names with its own entry, so that goes back untouched. */
export function paymentHeader(offer: X402Offer, payload: object, extensions: Json | undefined): Signed["headers"] {
  const { entry, envelope } = offer.source;
  if (offer.protocol === "x402 v1")
    return { "x-payment": base64Of({ x402Version: 1, scheme: offer.scheme, network: entry.network, payload }) };
  const { resource } = envelope;
  return { "payment-signature": base64Of({ x402Version: 2, payload, accepted: entry, resource, extensions }) };
}
