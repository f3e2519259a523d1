import type { KeyPairSigner } from "@solana/kit";
import type { LocalAccount } from "viem";
import type { Hex } from "@/lib/adapters/x402/evm";
import type { ValuedOffer } from "@/lib/adapters/x402/offer";
import type { SignedRequest } from "@/lib/adapters/x402/signed-request";
import type { Json } from "@/lib/core/json";
import type { RailOutcome } from "@/lib/payments/rail";

/** A valued offer in x402's own form, on a network that Tripwire knows. */
export type X402Offer = ValuedOffer & Required<Pick<ValuedOffer, "source" | "network">>;

/** An address is absent when the wallet has no account of its kind. */
export interface Addresses {
  evm?: Hex;
  solana?: string;
}

export interface Wallet {
  /** The EVM account. Unlocks the wallet, or throws a `TripwireError` that says how to. */
  account: () => Promise<LocalAccount>;
  /** Likewise for Solana. It also throws when the wallet has no Solana account. */
  solanaSigner: () => Promise<KeyPairSigner>;
  /** Read without unlocking, and so not proven: before asking anyone to fund one, take it from the account. */
  addresses: () => Promise<Addresses>;
  /** CAIP-2 ids. No other network is paid on. */
  networks: readonly string[];
  /** A network's JSON-RPC address. Ask it which chain it serves before believing it. It may hold a key: never show it. */
  endpoint: (network: string) => string | undefined;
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
  /** The CAIP-2 namespace of its networks, if that is not `eip155`. */
  family?: "solana";
  /** Why it cannot pay this offer, worded to follow "The merchant's offer …". */
  obstacle(offer: X402Offer, networks: readonly string[]): string | undefined;
  /** Called only for an offer with no obstacle. It may read a chain, and changes nothing. */
  prepare(offer: X402Offer, wallet: Wallet): Promise<Signer | { errorCode: string; reason: string }>;
  lookup(signed: SignedRequest, wallet: Wallet): Promise<RailOutcome>;
}
