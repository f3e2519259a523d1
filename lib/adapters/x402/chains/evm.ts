import { z } from "zod";
import { type Asset, findNetwork, type Network } from "@/lib/adapters/x402/assets";
import { memoize } from "@/lib/core/memoize";

export type Hex = `0x${string}`;
export const hexSchema = z.templateLiteral(["0x", z.string().regex(/^[0-9a-fA-F]+$/)]);
export const addressSchema = hexSchema.refine((hex) => hex.length === 42, "must be an EVM address");

/** Paid on by MPP alone, in any of their tokens. */
export const TEMPO_NETWORKS: readonly string[] = ["eip155:4217", "eip155:42431"];

/** A network that the direct rail can pay on, with its USDC. */
export interface PayableNetwork extends Network {
  chainId: number;
  usdc: Required<Asset> & { address: Hex };
}

export const findPayableNetwork = memoize((id): PayableNetwork | undefined => {
  const network = findNetwork(id);
  const asset = network?.assets.find(({ domain }) => domain);
  if (!network || !asset?.domain) return undefined;
  const usdc = { ...asset, domain: asset.domain, address: addressSchema.parse(asset.address) };
  return { ...network, usdc, chainId: Number(network.id.replace("eip155:", "")) };
});

/** What names one EIP-3009 authorization on a chain. */
export const authorizationSchema = z.object({
  network: z.string(),
  from: addressSchema,
  nonce: hexSchema,
  /** In seconds, as the token contract reads it. */
  validBefore: z.int(),
});

/** Tempo prices gas in 10^-18 dollars. */
export const GAS_PRICE_DECIMALS = 18;
