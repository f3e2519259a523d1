import { createPublicClient, erc20Abi, http, parseAbi, parseAbiItem } from "viem";
import { SECOND } from "@/lib/core/time";
import type { Micros } from "@/lib/core/money/usd";
import { unitsToMicros } from "./assets";
import { type Authorization, findPayableNetwork, type Hex, type PayableNetwork } from "./evm";

const RPC_TIMEOUT_MS = 5 * SECOND;
/** Public endpoints refuse wider searches. */
const LOG_SEARCH_BLOCKS = 999n;

const STATE_ABI = parseAbi(["function authorizationState(address authorizer, bytes32 nonce) view returns (bool)"]);
const USED_EVENT = parseAbiItem("event AuthorizationUsed(address indexed authorizer, bytes32 indexed nonce)");

type AuthorizationStatus = { state: "used"; txHash?: string } | { state: "open" | "dead" | "other_network" };

/** Read-only. Its errors may quote the RPC address, which often holds a key: never show them. */
export interface Chain {
  /** CAIP-2, as the endpoint itself says. */
  networkId(): Promise<string>;
  /** Undefined when the endpoint serves another network. */
  balance(network: PayableNetwork, owner: Hex): Promise<Micros | undefined>;
  statusOf(authorization: Authorization): Promise<AuthorizationStatus>;
}

export function connectChain(rpcUrl: string): Chain {
  const client = createPublicClient({
    transport: http(rpcUrl, { timeout: RPC_TIMEOUT_MS, retryCount: 0 }),
    ccipRead: false,
  });
  const networkId = async (): Promise<string> => `eip155:${await client.getChainId()}`;

  async function findTransaction(address: Hex, { from, nonce }: Authorization, toBlock: bigint) {
    const fromBlock = toBlock > LOG_SEARCH_BLOCKS ? toBlock - LOG_SEARCH_BLOCKS : 0n;
    const search = { address, event: USED_EVENT, args: { authorizer: from, nonce }, fromBlock, toBlock };
    // The state alone proves payment, so a failed search costs only the link.
    const [log] = await client.getLogs(search).catch(() => []);
    return log?.transactionHash;
  }

  return {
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

    async statusOf(authorization) {
      const network = findPayableNetwork(authorization.network);
      // On the wrong chain every authorization looks unused, and a paid one would be released.
      if (!network || (await networkId()) !== network.id) return { state: "other_network" };
      const { address } = network.usdc;
      // Pinned by number: behind a load balancer, the next call's "latest" may be an older block.
      const head = await client.getBlock();
      const args = [authorization.from, authorization.nonce] as const;
      const used = await client.readContract({
        address,
        abi: STATE_ABI,
        functionName: "authorizationState",
        args,
        blockNumber: head.number,
      });
      if (used) return { state: "used", txHash: await findTransaction(address, authorization, head.number) };
      if (head.timestamp < authorization.validBefore) return { state: "open" };
      const final = await client.getBlock({ blockTag: "finalized" });
      return { state: final.number <= head.number && final.timestamp >= authorization.validBefore ? "dead" : "open" };
    },
  };
}
