import { createPublicClient, erc20Abi, http, type PublicClient } from "viem";
import { SECOND } from "@/lib/core/time";
import type { Micros } from "@/lib/core/money/usd";
import { unitsToMicros } from "./assets";
import type { Hex, PayableNetwork } from "./evm";

const RPC_TIMEOUT_MS = 5 * SECOND;

/** Read-only. Its errors may quote the RPC address, which often holds a key: never show them. */
export interface Chain {
  client: PublicClient;
  /** CAIP-2, as the endpoint itself says. */
  networkId(): Promise<string>;
  /** Undefined when the endpoint serves another network. */
  balance(network: PayableNetwork, owner: Hex): Promise<Micros | undefined>;
}

export function connectChain(rpcUrl: string): Chain {
  const client = createPublicClient({
    transport: http(rpcUrl, { timeout: RPC_TIMEOUT_MS, retryCount: 0 }),
    ccipRead: false,
  });
  const networkId = async (): Promise<string> => `eip155:${await client.getChainId()}`;

  return {
    client,
    networkId,

    async balance({ id, usdc }, owner) {
      if ((await networkId()) !== id) return undefined;
      const units = await client.readContract({
        address: usdc.address,
        abi: erc20Abi,
        functionName: "balanceOf",
        args: [owner],
      });
      return unitsToMicros(units, usdc.decimals);
    },
  };
}
