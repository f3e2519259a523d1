import { z } from "zod";
import { addressSchema, type Hex, type PayableNetwork } from "@/lib/adapters/x402/chains/evm";
import { signable, usdcNetworkOf } from "@/lib/adapters/x402/schemes/evm/terms";
import type { X402Offer } from "@/lib/adapters/x402/schemes/scheme";

/** An offer that passed every check needed before a signature. */
export interface PayableOffer extends X402Offer {
  network: PayableNetwork;
  recipient: Hex;
  timeoutSeconds: number;
}

const signingSchema = z.object({
  payTo: addressSchema,
  // As a string it would be joined to the clock, giving a signature that lives for millennia.
  maxTimeoutSeconds: z.int().positive(),
  extra: z.object({
    name: z.string(),
    version: z.string(),
    // The merchant's word alone would switch the signer to Permit2, or to an escrow.
    assetTransferMethod: z.literal("eip3009").optional(),
    paymentFlow: z.enum(["authorization", "upfront"]).optional(),
  }),
});

/** The offer, ready to sign, or what stands in the way, worded to follow "The merchant's offer …". */
export function asPayable(offer: X402Offer, listedNetworks: readonly string[]): PayableOffer | string {
  const network = usdcNetworkOf(offer, listedNetworks);
  if (typeof network === "string") return network;
  if (offer.protocol === "x402 v1" && !network.v1Name) return `is in x402 v1, which has no name for ${network.name}`;

  const terms = signable(signingSchema, offer.source.entry);
  if (typeof terms === "string") return terms;
  const { payTo, maxTimeoutSeconds, extra } = terms;
  const { name, version } = network.usdc.domain;
  if (extra.name !== name || extra.version !== version) return `misnames the signing domain of USDC on ${network.name}`;
  return { ...offer, network, recipient: payTo, timeoutSeconds: maxTimeoutSeconds };
}
