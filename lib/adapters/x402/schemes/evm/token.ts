import { erc20Abi, parseAbi, parseAbiItem, type PublicClient } from "viem";
import type { Hex } from "@/lib/adapters/x402/chains/evm";

const STATE_ABI = parseAbi(["function authorizationState(address authorizer, bytes32 nonce) view returns (bool)"]);

export const AUTHORIZATION_USED = parseAbiItem(
  "event AuthorizationUsed(address indexed authorizer, bytes32 indexed nonce)",
);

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
  return client.readContract({
    address,
    abi: STATE_ABI,
    functionName: "authorizationState",
    args: [from, nonce],
    blockNumber,
  });
}
