import type { Chain } from "@/lib/adapters/x402/chain";
import { authorizationSchema } from "@/lib/adapters/x402/evm";
import type { Scheme, Wallet } from "@/lib/adapters/x402/schemes/scheme";
import type { SignedRequest } from "@/lib/adapters/x402/signed-request";
import { formatUsd } from "@/lib/core/money/usd";
import { isoTime, SECOND } from "@/lib/core/time";
import type { RailOutcome } from "@/lib/payments/rail";
import { asPayable } from "./payable";

/** viem is slow to load, so the modules that need it are imported on first use. */
async function chainOf(wallet: Wallet, network: string): Promise<Chain | undefined> {
  const rpcUrl = wallet.endpoint(network);
  return rpcUrl ? (await import("@/lib/adapters/x402/chain")).connectChain(rpcUrl) : undefined;
}

async function lookup({ authorization, amountMicros }: SignedRequest, wallet: Wallet): Promise<RailOutcome> {
  const chain = authorization.network;
  const unknown = (userMessage: string): RailOutcome => ({ state: "unknown", chain, userMessage });
  const rpc = await chainOf(wallet, chain);
  if (!rpc) return unknown(`Give ${chain} an endpoint in X402_RPC_URLS, and payments like this one settle themselves.`);
  const status = await rpc.statusOf(authorizationSchema.parse(authorization)).catch(() => undefined);
  const expiry = isoTime(authorization.validBefore * SECOND);
  switch (status?.state) {
    case "used":
      return { state: "paid", chain, amountMicros, ...(status.txHash && { txHash: status.txHash }) };
    case "dead":
      return {
        state: "not_paid",
        chain,
        errorCode: "expired_unused",
        userMessage: "The authorization expired unused.",
      };
    case "open":
      return unknown(`The authorization is unused so far. It is released once a block after ${expiry} is final.`);
    case "other_network":
      return unknown(`The endpoint for ${chain} serves another chain. Correct it in X402_RPC_URLS.`);
    case undefined:
      return unknown(`The endpoint for ${chain} gave no usable answer.`);
  }
}

/** An exact price in USDC on an EVM chain, by an EIP-3009 authorization. Its nonce shows on the chain once it is used. */
export const exactEvm: Scheme = {
  name: "exact",

  obstacle(offer, networks) {
    const payable = asPayable(offer, networks);
    return typeof payable === "string" ? payable : undefined;
  },

  async prepare(offer, wallet) {
    const payable = asPayable(offer, wallet.networks);
    if (typeof payable === "string") throw new Error(`The merchant's offer ${payable}`);
    const { network, priceMicros } = payable;
    const account = await wallet.account();
    // A merchant would refuse an empty wallet too, but only after taking a signature that then has to expire.
    const balance = await (await chainOf(wallet, network.id))?.balance(network, account.address).catch(() => undefined);
    if (balance !== undefined && balance < priceMicros) {
      const reason = `The wallet holds less than ${formatUsd(priceMicros)} of USDC on ${network.name}.`;
      return { errorCode: "insufficient_funds", reason };
    }
    const { signOffer } = await import("./sign");
    return (extensions) => signOffer(account, payable, extensions);
  },

  lookup,
};
