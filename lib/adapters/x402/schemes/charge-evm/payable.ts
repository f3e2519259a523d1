import { z } from "zod";
import { addressSchema, type Hex, type PayableNetwork } from "@/lib/adapters/x402/chains/evm";
import type { MppChallenge } from "@/lib/adapters/x402/offers/mpp-credential";
import { readCharge } from "@/lib/adapters/x402/schemes/evm/challenge";
import { usdcNetworkOf } from "@/lib/adapters/x402/schemes/evm/terms";
import type { X402Offer } from "@/lib/adapters/x402/schemes/scheme";

/** An offer that passed every check needed before a signature. */
export interface PayableOffer extends X402Offer {
  network: PayableNetwork;
  recipient: Hex;
  challenge: MppChallenge;
}

const requestSchema = z.object({
  recipient: addressSchema,
  methodDetails: z.object({
    credentialTypes: z.array(z.string()).refine((types) => types.includes("authorization")),
    // They would pay wallets that no rule has seen.
    splits: z.tuple([]).optional(),
  }),
});

/** The offer, ready to sign, or what stands in the way, worded to follow "The merchant's offer …". */
export function asPayable(offer: X402Offer, networks: readonly string[]): PayableOffer | string {
  const network = usdcNetworkOf(offer, networks);
  if (typeof network === "string") return network;
  const charge = readCharge(offer, requestSchema);
  if (typeof charge === "string") return charge;
  return { ...offer, network, recipient: charge.request.recipient, challenge: charge.challenge };
}
