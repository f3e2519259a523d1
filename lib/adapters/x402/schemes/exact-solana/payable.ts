import { z } from "zod";
import type { X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import { findSolanaNetwork, solanaAddressSchema, type SolanaNetwork } from "@/lib/adapters/x402/chains/solana";

const MAX_MEMO_BYTES = 256;

/** An offer that passed every check needed before a signature. */
export interface PayableOffer extends X402Offer {
  network: SolanaNetwork;
  recipient: string;
  feePayer: string;
  memo?: string;
}

const signingSchema = z.object({
  payTo: solanaAddressSchema,
  maxTimeoutSeconds: z.int().positive(),
  // A `recentBlockhash` here is passed over: only one from the wallet's own endpoint has a known end.
  extra: z.object({
    feePayer: solanaAddressSchema,
    memo: z
      .string()
      .refine((memo) => Buffer.byteLength(memo) <= MAX_MEMO_BYTES && !/[\p{Cc}\p{Cs}]/u.test(memo))
      .optional(),
    paymentFlow: z.enum(["authorization", "upfront"]).optional(),
  }),
});

/** The offer, ready to sign, or what stands in the way, worded to follow "The merchant's offer …". */
export function asPayable(offer: X402Offer, listedNetworks: readonly string[]): PayableOffer | string {
  const network = findSolanaNetwork(offer.network.id);
  if (!network || offer.asset?.address !== network.usdc.address)
    return `is in ${offer.asset?.symbol} on ${offer.network.name}, which this rail cannot pay`;
  if (!listedNetworks.includes(network.id))
    return `is on ${network.name}, and X402_NETWORKS does not list ${network.id}`;

  const parsed = signingSchema.safeParse(offer.source.entry);
  if (!parsed.success)
    return `has a value for ${parsed.error.issues[0]?.path.join(".")} that this rail does not sign for`;
  const { payTo, extra } = parsed.data;
  return { ...offer, network, recipient: payTo, feePayer: extra.feePayer, memo: extra.memo || undefined };
}
