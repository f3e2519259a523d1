import { z } from "zod";
import { addressSchema, findPayableNetwork, type Hex, type PayableNetwork } from "@/lib/adapters/x402/chains/evm";
import { isJsonObject } from "@/lib/adapters/x402/offers/offer";
import { askChain, lookUpOnChain } from "@/lib/adapters/x402/schemes/evm/ask-chain";
import type { Scheme, X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import { signable, tooLittle, usdcNetworkOf } from "@/lib/adapters/x402/schemes/terms";
import { lazy } from "@/lib/core/memoize";
import { formatUsd } from "@/lib/core/money/usd";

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

const signing = lazy(() => import("./sign"));

/** A ceiling in USDC, by a Permit2 signature. The merchant takes any part of it, once, and the chain shows how much. */
export const uptoEvm: Scheme<PayableOffer> = {
  name: "upto",
  isMetered: true,

  check(offer, wallet) {
    const network = usdcNetworkOf(offer, findPayableNetwork, wallet);
    if (typeof network === "string") return network;
    if (offer.protocol !== "x402 v2") return "uses upto, which x402 v1 does not have";
    const { permit2Micros } = wallet;
    if (!permit2Micros) return "uses upto, which needs a Permit2 approval. The owner allows one with X402_PERMIT2_USD";
    if (offer.priceMicros > permit2Micros)
      return `uses upto with a ceiling above X402_PERMIT2_USD (${formatUsd(permit2Micros)})`;
    if (!wallet.endpoint(network.id))
      return `uses upto, whose cost only the chain shows, and X402_RPC_URLS has no ${network.id}`;

    const terms = signable(signingSchema, offer.source.entry);
    if (typeof terms === "string") return terms;
    const { payTo: recipient, maxTimeoutSeconds: timeoutSeconds, extra } = terms;
    return { ...offer, network, recipient, facilitator: extra.facilitatorAddress, timeoutSeconds };
  },

  async prepare(payable, wallet) {
    const { network, priceMicros, source } = payable;
    const account = await wallet.account();
    const { readStanding, signCeiling, SPONSORED_PERMIT } = await signing();
    const standing = await askChain(wallet, network.id, (client) => readStanding(client, payable, account.address));
    if ("problem" in standing) return { errorCode: "chain_unreadable", reason: standing.problem };
    if (standing.balance < BigInt(payable.units)) return tooLittle(payable);

    const { extensions } = source.envelope;
    if (standing.permitNonce !== undefined && !(isJsonObject(extensions) && extensions[SPONSORED_PERMIT])) {
      const lack = `Permit2 is approved for less than ${formatUsd(priceMicros)} on ${network.name}`;
      const reason = `${lack}, and the merchant takes no gasless approval. The owner can run \`tripwire wallet approve\`.`;
      return { errorCode: "permit2_not_approved", reason };
    }
    return (echoed) => signCeiling(account, payable, standing, echoed);
  },

  lookup: (signed, wallet, claimedTx) =>
    lookUpOnChain(signed, wallet, async (client) => (await import("./trace")).traceCeiling(client, signed, claimedTx)),
};
