import { z } from "zod";
import { addressSchema, type Hex, TEMPO_NETWORKS } from "@/lib/adapters/x402/chains/evm";
import type { MppChallenge } from "@/lib/adapters/x402/offers/mpp-credential";
import { askChain, lookUpOnChain } from "@/lib/adapters/x402/schemes/evm/ask-chain";
import type { Scheme, X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import { cannotPay, lapsed, readCharge, tooLittle, unlisted } from "@/lib/adapters/x402/schemes/terms";
import { formatUsd } from "@/lib/core/money/usd";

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

/** An MPP charge on Tempo: a signed token transfer that the merchant broadcasts. It expires in seconds, and its memo names it. */
export const chargeTempo: Scheme<PayableOffer> = {
  name: "charge",
  method: "tempo",

  check(offer, wallet) {
    const { id } = offer.network;
    const token = addressSchema.safeParse(offer.asset?.address).data;
    if (!token || !TEMPO_NETWORKS.includes(id)) return cannotPay(offer);
    const charge = unlisted(offer, wallet) ?? readCharge(offer, requestSchema);
    if (typeof charge === "string") return charge;
    if (!wallet.endpoint(id)) return `is a Tempo transaction, which needs an endpoint for ${id} in X402_RPC_URLS`;

    const { recipient, methodDetails } = charge.request;
    const isSponsored = methodDetails?.feePayer === true;
    if (!isSponsored && !wallet.maxFeeMicros)
      return "leaves Tempo's fee to the buyer. The owner allows that with X402_MAX_FEE_USD";
    return { ...offer, token, recipient, challenge: charge.challenge, isSponsored };
  },

  async prepare(payable, wallet) {
    const account = await wallet.account();
    const { draftTransfer, signTransfer } = await import("./transaction");
    const draft = await askChain(wallet, payable.network.id, (client) =>
      draftTransfer(client, payable, account.address),
    );
    if ("problem" in draft) return { errorCode: "chain_unreadable", reason: draft.problem };
    if ("isUnfunded" in draft) return tooLittle(payable, draft.feeMicros);
    if (draft.feeMicros > (wallet.maxFeeMicros ?? 0)) {
      const reason = `Tempo's fee could reach ${formatUsd(draft.feeMicros)}, which is above X402_MAX_FEE_USD.`;
      return { errorCode: "fee_too_high", reason };
    }
    return lapsed(payable.challenge) ?? (() => signTransfer(account, payable, draft));
  },

  lookup: (signed, wallet) =>
    lookUpOnChain(signed, wallet, async (client) => (await import("./trace")).traceTransfer(client, signed)),
};
