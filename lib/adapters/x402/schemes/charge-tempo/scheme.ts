import { askChain, lookUpOnChain, tooLittle } from "@/lib/adapters/x402/schemes/evm/ask-chain";
import { lapsed } from "@/lib/adapters/x402/schemes/evm/challenge";
import { obstacleIn, withoutObstacle } from "@/lib/adapters/x402/schemes/evm/terms";
import type { Scheme } from "@/lib/adapters/x402/schemes/scheme";
import { formatUsd } from "@/lib/core/money/usd";
import { asPayable } from "./payable";

/** An MPP charge on Tempo: a signed token transfer that the merchant broadcasts. It expires in seconds, and its memo names it. */
export const chargeTempo: Scheme = {
  name: "charge",
  method: "tempo",

  obstacle: (offer, _networks, wallet) => obstacleIn(asPayable(offer, wallet)),

  async prepare(offer, wallet) {
    const payable = withoutObstacle(asPayable(offer, wallet));
    const account = await wallet.account();
    const { draftTransfer, signTransfer } = await import("./transaction");
    const draft = await askChain(wallet, offer.network.id, (client) => draftTransfer(client, payable, account.address));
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
