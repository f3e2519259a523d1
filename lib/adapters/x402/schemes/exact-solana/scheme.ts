import { z } from "zod";
import { noAnswer, otherChain } from "@/lib/adapters/x402/chains/endpoints";
import {
  findSolanaNetwork,
  signedTransferSchema,
  solanaAddressSchema,
  type SolanaNetwork,
} from "@/lib/adapters/x402/chains/solana";
import type { SolanaChain } from "@/lib/adapters/x402/chains/solana-chain";
import type { Scheme, Wallet, X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import { signable, tooLittle, usdcNetworkOf } from "@/lib/adapters/x402/schemes/terms";
import type { SignedRequest } from "@/lib/adapters/x402/signed-request";
import { isTripwireError } from "@/lib/core/errors";
import { lazy } from "@/lib/core/memoize";
import type { RailOutcome } from "@/lib/payments/rail";

const MAX_MEMO_BYTES = 256;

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

const signing = lazy(() => import("./sign"));

/** The cluster, or why it cannot be asked. Solana's library is slow to load, so it is imported on first use. */
async function chainOf(wallet: Wallet, id: string): Promise<SolanaChain | string> {
  const [rpcUrl, network] = [wallet.endpoint(id), findSolanaNetwork(id)];
  if (!rpcUrl || !network) return `Solana needs an endpoint. Give ${id} one in X402_RPC_URLS.`;
  const chain = new (await import("@/lib/adapters/x402/chains/solana-chain")).SolanaChain(rpcUrl, network);
  return chain.servesNetwork().then(
    (serves) => (serves ? chain : otherChain(id)),
    () => noAnswer(id),
  );
}

async function lookup({ authorization, amountMicros }: SignedRequest, wallet: Wallet): Promise<RailOutcome> {
  const chain = authorization.network;
  const unknown = (userMessage: string): RailOutcome => ({ state: "unknown", chain, userMessage });
  const rpc = await chainOf(wallet, chain);
  if (typeof rpc === "string") return unknown(rpc);
  const status = await rpc.statusOf(signedTransferSchema.parse(authorization)).catch(() => undefined);
  switch (status?.state) {
    case "used":
      return { state: "paid", chain, amountMicros, txHash: status.txHash };
    case "dead":
      return { state: "not_paid", chain, errorCode: "expired_unused", userMessage: "The transfer expired unsent." };
    case "open":
      return unknown(
        "The transfer is not on the chain so far. It is released once its blockhash has expired for good.",
      );
    case "forgotten":
      return unknown(`The endpoint for ${chain} no longer holds that day's history. Use one that keeps more.`);
    case undefined:
      return unknown(noAnswer(chain));
  }
}

/** An exact price in USDC on Solana, by a transfer that the facilitator co-signs. It dies with its blockhash. */
export const exactSolana: Scheme<PayableOffer> = {
  name: "exact",
  family: "solana",
  // Under a memo of the merchant's, two instances could build the very same transaction.
  merchantSetsNonce: true,

  check(offer, wallet) {
    const network = usdcNetworkOf(offer, findSolanaNetwork, wallet);
    if (typeof network === "string") return network;
    const terms = signable(signingSchema, offer.source.entry);
    if (typeof terms === "string") return terms;
    const { payTo, extra } = terms;
    return { ...offer, network, recipient: payTo, feePayer: extra.feePayer, memo: extra.memo || undefined };
  },

  async prepare(payable, wallet) {
    const { network, units, feePayer, recipient } = payable;
    const unfit = (why: string) => ({ errorCode: "offer_not_payable", reason: `The merchant's offer ${why}.` });
    const owner = await wallet.solanaSigner().catch((error: unknown) => {
      if (isTripwireError(error)) return error.message;
      throw error;
    });
    if (typeof owner === "string") return { errorCode: "no_account", reason: owner };
    // As fee payer, the wallet would spend SOL that no limit counts.
    if ([feePayer, recipient].includes(owner.address)) return unfit("names this wallet as its fee payer or recipient");

    const chain = await chainOf(wallet, network.id);
    if (typeof chain === "string") return { errorCode: "no_endpoint", reason: chain };
    const read = await Promise.all([chain.balance(owner.address), chain.lifetime()]).catch(() => undefined);
    if (!read) return { errorCode: "no_endpoint", reason: noAnswer(network.id) };
    const [balance, lifetime] = read;
    if (balance.units < BigInt(units)) return tooLittle(payable);
    const { signerFor } = await signing();
    return signerFor(owner, payable, lifetime).catch(() => unfit("names an address that no transfer can carry"));
  },

  lookup,
};
