import type { KeyPairSigner } from "@solana/kit";
import type { LocalAccount } from "viem";
import type { Hex } from "@/lib/adapters/x402/chains/evm";
import type { ValuedOffer } from "@/lib/adapters/x402/offers/offer";
import type { SignedRequest } from "@/lib/adapters/x402/signed-request";
import type { Json } from "@/lib/core/json";
import type { Micros } from "@/lib/core/money/usd";
import type { RailOutcome } from "@/lib/payments/rail";

/** A valued offer with the merchant's own terms, on a network that Tripwire knows. */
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
  /** The most that the owner lets Permit2 be approved for. */
  permit2Micros?: Micros;
  /** The most that the owner lets one payment cost in network fees. */
  maxFeeMicros?: Micros;
}

export interface Signed {
  headers: Record<string, string>;
  /** It is saved with the request, and is all that `lookup` is given. */
  authorization: SignedRequest["authorization"];
}

/** Calls nothing outside. `extensions` go back to the merchant with the payment. */
export type Signer = (extensions: Json | undefined) => Promise<Signed>;

export interface Occasion {
  paymentId: string;
  /** Set while choosing among offers. A scheme that would sign without knowing the balance then answers `funds_unknown`. */
  needsProofOfFunds?: boolean;
}

/** `challenge_spent` makes the rail ask the merchant for the same terms under a new challenge. */
export interface Refusal {
  errorCode: string;
  reason: string;
}

/** One way of paying an offer, with its own proof of "paid" and of "can never be paid". */
export interface Scheme<Payable extends X402Offer = X402Offer> {
  /** The offer's `scheme`. */
  name: string;
  /** The CAIP-2 namespace of its networks, if that is not `eip155`. */
  family?: "solana";
  /** For MPP, the challenge's `method`. */
  method?: string;
  /** The price is a ceiling, and only the chain says how much of it was taken. */
  isMetered?: boolean;
  /** Two payments could then be given the same one. */
  merchantSetsNonce?: boolean;
  /** The offer with all that a signature needs checked, or what stands in the way, worded to follow "The merchant's offer …". */
  check(offer: X402Offer, wallet: Wallet): Payable | string;
  /** It may read a chain, and changes nothing there. */
  prepare(offer: Payable, wallet: Wallet, occasion: Occasion): Promise<Signer | Refusal>;
  /** `claimedTx` is the merchant's word on where to look first. */
  lookup(signed: SignedRequest, wallet: Wallet, claimedTx?: string): Promise<RailOutcome>;
}
