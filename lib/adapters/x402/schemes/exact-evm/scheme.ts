import { z } from "zod";
import { addressSchema, findPayableNetwork, type Hex, type PayableNetwork } from "@/lib/adapters/x402/chains/evm";
import { lackOfFunds, lookUpAuthorization } from "@/lib/adapters/x402/schemes/evm/eip3009";
import type { Scheme, X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import { signable, usdcNetworkOf } from "@/lib/adapters/x402/schemes/terms";
import { lazy } from "@/lib/core/memoize";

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

const signing = lazy(() => import("./sign"));

/** An exact price in USDC on an EVM chain, by an EIP-3009 authorization. Its nonce shows on the chain once it is used. */
export const exactEvm: Scheme<PayableOffer> = {
  name: "exact",

  check(offer, wallet) {
    const network = usdcNetworkOf(offer, findPayableNetwork, wallet);
    if (typeof network === "string") return network;
    if (offer.protocol === "x402 v1" && !network.v1Name) return `is in x402 v1, which has no name for ${network.name}`;

    const terms = signable(signingSchema, offer.source.entry);
    if (typeof terms === "string") return terms;
    const { payTo, maxTimeoutSeconds, extra } = terms;
    const { name, version } = network.usdc.domain;
    if (extra.name !== name || extra.version !== version)
      return `misnames the signing domain of USDC on ${network.name}`;
    return { ...offer, network, recipient: payTo, timeoutSeconds: maxTimeoutSeconds };
  },

  async prepare(payable, wallet, occasion) {
    const lack = await lackOfFunds(payable, wallet, occasion);
    if (lack) return lack;
    const account = await wallet.account();
    const { signOffer } = await signing();
    return (extensions) => signOffer(account, payable, extensions);
  },

  lookup: lookUpAuthorization,
};
