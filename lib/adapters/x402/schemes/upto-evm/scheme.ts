import { lazy } from "@/lib/core/memoize";
import { isJsonObject } from "@/lib/adapters/x402/offers/offer";
import { askChain, lookUpOnChain, tooLittle } from "@/lib/adapters/x402/schemes/evm/ask-chain";
import { obstacleIn, withoutObstacle } from "@/lib/adapters/x402/schemes/evm/terms";
import type { Scheme } from "@/lib/adapters/x402/schemes/scheme";
import { formatUsd } from "@/lib/core/money/usd";
import { asPayable } from "./payable";

const signing = lazy(() => import("./sign"));

/** A ceiling in USDC, by a Permit2 signature. The merchant takes any part of it, once, and the chain shows how much. */
export const uptoEvm: Scheme = {
  name: "upto",
  isMetered: true,

  obstacle: (offer, _networks, wallet) => obstacleIn(asPayable(offer, wallet)),

  async prepare(offer, wallet) {
    const payable = withoutObstacle(asPayable(offer, wallet));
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
