import { z } from "zod";
import { addressSchema, type Hex, type PayableNetwork } from "@/lib/adapters/x402/chains/evm";
import { signable, usdcNetworkOf } from "@/lib/adapters/x402/schemes/evm/terms";
import type { Wallet, X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import { formatUsd } from "@/lib/core/money/usd";

/** An offer that passed every check needed before a signature. */
export interface PayableOffer extends X402Offer {
  network: PayableNetwork;
  recipient: Hex;
  /** The only account that can settle it. */
  facilitator: Hex;
  timeoutSeconds: number;
}

const signingSchema = z.object({
  payTo: addressSchema,
  maxTimeoutSeconds: z.int().positive(),
  extra: z.object({
    facilitatorAddress: addressSchema,
    assetTransferMethod: z.literal("permit2").optional(),
    paymentFlow: z.literal("authorization").optional(),
  }),
});

/** The offer, ready to sign, or what stands in the way, worded to follow "The merchant's offer …". */
export function asPayable(offer: X402Offer, { networks, permit2Micros, endpoint }: Wallet): PayableOffer | string {
  const network = usdcNetworkOf(offer, networks);
  if (typeof network === "string") return network;
  if (offer.protocol !== "x402 v2") return "uses upto, which x402 v1 does not have";
  if (!permit2Micros) return "uses upto, which needs a Permit2 approval. The owner allows one with X402_PERMIT2_USD";
  if (offer.priceMicros > permit2Micros)
    return `uses upto with a ceiling above X402_PERMIT2_USD (${formatUsd(permit2Micros)})`;
  if (!endpoint(network.id))
    return `uses upto, whose cost only the chain shows, and X402_RPC_URLS has no ${network.id}`;

  const terms = signable(signingSchema, offer.source.entry);
  if (typeof terms === "string") return terms;
  const { payTo: recipient, maxTimeoutSeconds: timeoutSeconds, extra } = terms;
  return { ...offer, network, recipient, facilitator: extra.facilitatorAddress, timeoutSeconds };
}
