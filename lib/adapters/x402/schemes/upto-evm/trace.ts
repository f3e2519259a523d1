import { PERMIT2_ADDRESS, x402UptoPermit2ProxyABI, x402UptoPermit2ProxyAddress } from "@x402/evm";
import { decodeFunctionData, erc20Abi, isAddressEqual, parseAbi, type PublicClient } from "viem";
import { z } from "zod";
import { unitsToMicros } from "@/lib/adapters/x402/assets";
import { addressSchema, authorizationSchema, findPayableNetwork, type Hex } from "@/lib/adapters/x402/chains/evm";
import { type Fate, fateOf, spansToSearch } from "@/lib/adapters/x402/schemes/evm/ask-chain";
import type { SignedRequest } from "@/lib/adapters/x402/signed-request";

const BITMAP_ABI = parseAbi(["function nonceBitmap(address owner, uint256 word) view returns (uint256)"]);

const ceilingSchema = authorizationSchema.extend({ to: addressSchema, fromBlock: z.int() });

async function isNonceUsed(client: PublicClient, owner: Hex, nonce: bigint, blockNumber: bigint): Promise<boolean> {
  const args = [owner, nonce >> 8n] as const;
  const word = await client.readContract({
    address: PERMIT2_ADDRESS,
    abi: BITMAP_ABI,
    functionName: "nonceBitmap",
    args,
    blockNumber,
  });
  return ((word >> (nonce & 255n)) & 1n) === 1n;
}

/**
 * Permit2 logs nothing, so a transfer's nonce is read from its call. Undefined unless that went straight to x402's proxy,
 * for this owner and token: any other call could bear the same nonce, and make some smaller transfer of ours inside it.
 */
async function nonceSettledBy(client: PublicClient, hash: Hex, from: Hex, token: Hex): Promise<bigint | undefined> {
  const { to, input: data } = await client.getTransaction({ hash });
  if (!to || !isAddressEqual(to, x402UptoPermit2ProxyAddress)) return undefined;
  const call = decodeFunctionData({ abi: x402UptoPermit2ProxyABI, data });
  if (call.functionName !== "settle" && call.functionName !== "settleWithPermit") return undefined;
  const [permit, owner] = call.functionName === "settle" ? [call.args[0], call.args[2]] : [call.args[1], call.args[3]];
  return isAddressEqual(owner, from) && isAddressEqual(permit.permitted.token, token) ? permit.nonce : undefined;
}

/** Whether the signature was used, and for how much. The merchant's `claimedTx` only decides which transfer is looked at first. */
export async function traceCeiling(client: PublicClient, signed: SignedRequest, claimedTx?: string): Promise<Fate> {
  const { network, from, to, nonce, validBefore, fromBlock } = ceilingSchema.parse(signed.authorization);
  const usdc = findPayableNetwork(network)?.usdc;
  if (!usdc) throw new Error(`${network} has no USDC`);
  let toBlock = 0n;
  const fate = await fateOf(client, validBefore, async (block) => {
    toBlock = block;
    return (await isNonceUsed(client, from, BigInt(nonce), block)) ? {} : undefined;
  });
  if (fate.state !== "used") return fate;

  const indirect = [];
  for await (const span of spansToSearch(client, { fromBlock: BigInt(fromBlock), toBlock }, validBefore)) {
    const search = { address: usdc.address, abi: erc20Abi, eventName: "Transfer", strict: true } as const;
    const transfers = (await client.getContractEvents({ ...search, args: { from, to }, ...span }))
      .map(({ transactionHash: txHash, args }) => ({ txHash, amountMicros: unitsToMicros(args.value, usdc.decimals) }))
      .filter(({ amountMicros }) => amountMicros <= signed.amountMicros)
      .toSorted((a, b) => Number(b.txHash === claimedTx) - Number(a.txHash === claimedTx));
    for (const transfer of transfers) {
      const settled = await nonceSettledBy(client, transfer.txHash, from, usdc.address);
      if (settled === BigInt(nonce)) return { state: "used", ...transfer };
      if (settled === undefined) indirect.push(transfer);
    }
  }

  // It was settled through another contract. Once no more can come, the largest that could be this one is never too little.
  if ((await client.getBlock({ blockTag: "finalized" })).timestamp < validBefore) return { state: "untraced" };
  const [largest] = indirect.toSorted((a, b) => b.amountMicros - a.amountMicros);
  return { state: "used", ...largest };
}
