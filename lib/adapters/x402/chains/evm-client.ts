import {
  BaseError,
  createPublicClient,
  erc20Abi,
  getAbiItem,
  http,
  parseAbi,
  parseAbiItem,
  type PublicClient,
} from "viem";
import { SECOND } from "@/lib/core/time";
import type { Hex } from "./evm";

const RPC_TIMEOUT_MS = 5 * SECOND;

export const TRANSFER = getAbiItem({ abi: erc20Abi, name: "Transfer" });
export const AUTHORIZATION_USED = parseAbiItem(
  "event AuthorizationUsed(address indexed authorizer, bytes32 indexed nonce)",
);
export const WITH_MEMO = parseAbiItem(
  "event TransferWithMemo(address indexed from, address indexed to, uint256 amount, bytes32 indexed memo)",
);
const STATE_ABI = parseAbi(["function authorizationState(address authorizer, bytes32 nonce) view returns (bool)"]);

/** Its errors may quote the RPC address, which often holds a key: never show them. */
export function connect(rpcUrl: string): PublicClient {
  return createPublicClient({ transport: http(rpcUrl, { timeout: RPC_TIMEOUT_MS, retryCount: 0 }), ccipRead: false });
}

/** By the endpoint's own word. */
export async function serves(client: PublicClient, network: string): Promise<boolean> {
  return `eip155:${await client.getChainId()}` === network;
}

export function balanceOf(client: PublicClient, address: Hex, owner: Hex, blockNumber?: bigint): Promise<bigint> {
  return client.readContract({ address, abi: erc20Abi, functionName: "balanceOf", args: [owner], blockNumber });
}

export function isAuthorizationUsed(
  client: PublicClient,
  address: Hex,
  from: Hex,
  nonce: Hex,
  blockNumber?: bigint,
): Promise<boolean> {
  const args = [from, nonce] as const;
  return client.readContract({ address, abi: STATE_ABI, functionName: "authorizationState", args, blockNumber });
}

/** A 429, bare or with a JSON-RPC error as its body. */
export function isRateLimit(error: unknown): boolean {
  const is429 = (cause: unknown): boolean => cause instanceof Error && "status" in cause && cause.status === 429;
  return error instanceof BaseError && error.walk(is429) !== null;
}
