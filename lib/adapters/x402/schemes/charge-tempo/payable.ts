import { z } from "zod";
import { addressSchema, type Hex, TEMPO_NETWORKS } from "@/lib/adapters/x402/chains/evm";
import type { MppChallenge } from "@/lib/adapters/x402/offers/mpp-credential";
import { readCharge } from "@/lib/adapters/x402/schemes/evm/challenge";
import { cannotPay, unlisted } from "@/lib/adapters/x402/schemes/evm/terms";
import type { Wallet, X402Offer } from "@/lib/adapters/x402/schemes/scheme";

/** An offer that passed every check needed before a signature. */
export interface PayableOffer extends X402Offer {
  token: Hex;
  recipient: Hex;
  challenge: MppChallenge;
  /** The merchant pays the network's fee. */
  isSponsored: boolean;
}

const requestSchema = z.object({
  recipient: addressSchema,
  methodDetails: z
    .object({
      feePayer: z.boolean().optional(),
      // In push mode the buyer sends the money first, and then hopes that the merchant is there.
      supportedModes: z
        .array(z.string())
        .refine((modes) => modes.includes("pull"))
        .optional(),
      // They would pay wallets that no rule has seen.
      splits: z.tuple([]).optional(),
      // The payment is found again by a memo of Tripwire's own.
      memo: z.never().optional(),
    })
    .optional(),
});

/** The offer, ready to sign, or what stands in the way, worded to follow "The merchant's offer …". */
export function asPayable(offer: X402Offer, { networks, endpoint, maxFeeMicros }: Wallet): PayableOffer | string {
  const { id } = offer.network;
  const token = addressSchema.safeParse(offer.asset?.address).data;
  if (!token || !TEMPO_NETWORKS.includes(id)) return cannotPay(offer);
  const charge = unlisted(offer, networks) ?? readCharge(offer, requestSchema);
  if (typeof charge === "string") return charge;
  if (!endpoint(id)) return `is a Tempo transaction, which needs an endpoint for ${id} in X402_RPC_URLS`;

  const { recipient, methodDetails } = charge.request;
  const isSponsored = methodDetails?.feePayer === true;
  if (!isSponsored && !maxFeeMicros)
    return "leaves Tempo's fee to the buyer. The owner allows that with X402_MAX_FEE_USD";
  return { ...offer, token, recipient, challenge: charge.challenge, isSponsored };
}
