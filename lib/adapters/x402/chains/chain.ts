import { createPublicClient, http, type PublicClient } from "viem";
import { SECOND } from "@/lib/core/time";
import type { Micros } from "@/lib/core/money/usd";
import { type Asset, unitsToMicros } from "@/lib/adapters/x402/assets";
import { addressSchema, type Hex } from "./evm";
import { balanceOf } from "@/lib/adapters/x402/schemes/evm/token";

const RPC_TIMEOUT_MS = 5 * SECOND;

/** Read-only. Its errors may quote the RPC address, which often holds a key: never show them. */
export interface Chain {
  client: PublicClient;
  /** CAIP-2, as the endpoint itself says. */
  networkId(): Promise<string>;
  balance(asset: Asset, owner: Hex): Promise<Micros>;
}

export function connectChain(rpcUrl: string): Chain {
  const client = createPublicClient({
    transport: http(rpcUrl, { timeout: RPC_TIMEOUT_MS, retryCount: 0 }),
    ccipRead: false,
  });
  return {
    client,
    networkId: async () => `eip155:${await client.getChainId()}`,
    balance: async ({ address, decimals }, owner) =>
      unitsToMicros(await balanceOf(client, addressSchema.parse(address), owner), decimals),
  };
}
