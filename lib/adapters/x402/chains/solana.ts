import { z } from "zod";
import { type Asset, findNetwork, type Network } from "@/lib/adapters/x402/assets";
import { isSolana } from "./endpoints";

export const solanaAddressSchema = z.string().regex(/^[1-9A-HJ-NP-Za-km-z]{32,44}$/, "must be a Solana address");

/** A Solana cluster, with its USDC. */
export interface SolanaNetwork extends Network {
  usdc: Asset;
}

export function findSolanaNetwork(idOrV1Name: string): SolanaNetwork | undefined {
  const network = findNetwork(idOrV1Name);
  const usdc = network?.assets.find(({ symbol }) => symbol === "USDC");
  return network && usdc && isSolana(network.id) ? { ...network, usdc } : undefined;
}

/** What finds one signed transfer on a cluster. Its transaction id cannot: that is the fee payer's signature. */
export const signedTransferSchema = z.object({
  network: z.string(),
  from: solanaAddressSchema,
  /** The digest of the message that was signed. */
  nonce: z.string(),
  memo: z.string(),
  /** The slot of its blockhash, before which it cannot have run. */
  slot: z.int(),
  lastValidBlockHeight: z.int(),
});

export type SignedTransfer = z.output<typeof signedTransferSchema>;
