import type { LocalAccount } from "viem";
import type { ValuedOffer } from "@/lib/adapters/x402/offer";
import type { SignedRequest } from "@/lib/adapters/x402/signed-request";
import type { Json } from "@/lib/core/json";
import type { RailOutcome } from "@/lib/payments/rail";

/** A valued offer in x402's own form, on a network that Tripwire knows. */
export type X402Offer = ValuedOffer & Required<Pick<ValuedOffer, "source" | "network">>;

export interface Wallet {
  /** Unlocks the wallet, or throws a `TripwireError` that says how to. */
  account: () => Promise<LocalAccount>;
  /** CAIP-2 ids. No other network is paid on. */
  networks: readonly string[];
  rpcUrl?: string;
}

export interface Signed {
  headers: Record<string, string>;
  /** It is saved with the request, and is all that `lookup` is given. */
  authorization: SignedRequest["authorization"];
}

/** Calls nothing outside. `extensions` go back to the merchant with the payment. */
export type Signer = (extensions: Json | undefined) => Promise<Signed>;

/** One way of paying an x402 offer, with its own proof of "paid" and of "can never be paid". */
export interface Scheme {
  /** The offer's `scheme`. */
  name: string;
  /** Why it cannot pay this offer, worded to follow "The merchant's offer …". */
  obstacle(offer: X402Offer, networks: readonly string[]): string | undefined;
  /** Called only for an offer with no obstacle. It may read a chain, and changes nothing. */
  prepare(offer: X402Offer, wallet: Wallet): Promise<Signer | { errorCode: string; reason: string }>;
  lookup(signed: SignedRequest, wallet: Wallet): Promise<RailOutcome>;
}
