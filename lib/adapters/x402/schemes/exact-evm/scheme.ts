import { lazy } from "@/lib/core/memoize";
import { lackOfFunds, lookUpAuthorization } from "@/lib/adapters/x402/schemes/evm/eip3009";
import { obstacleIn, withoutObstacle } from "@/lib/adapters/x402/schemes/evm/terms";
import type { Scheme } from "@/lib/adapters/x402/schemes/scheme";
import { asPayable } from "./payable";

const signing = lazy(() => import("./sign"));

/** An exact price in USDC on an EVM chain, by an EIP-3009 authorization. Its nonce shows on the chain once it is used. */
export const exactEvm: Scheme = {
  name: "exact",

  obstacle: (offer, networks) => obstacleIn(asPayable(offer, networks)),

  async prepare(offer, wallet, occasion) {
    const payable = withoutObstacle(asPayable(offer, wallet.networks));
    const lack = await lackOfFunds(payable, wallet, occasion);
    if (lack) return lack;
    const account = await wallet.account();
    const { signOffer } = await signing();
    return (extensions) => signOffer(account, payable, extensions);
  },

  lookup: lookUpAuthorization,
};
