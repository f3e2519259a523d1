import { pad, parseEventLogs, type PublicClient, toEventSelector, toHex } from "viem";
import { z } from "zod";
import { addressSchema, authorizationSchema, type Hex } from "@/lib/adapters/x402/chains/evm";
import { balanceOf, TRANSFER, WITH_MEMO } from "@/lib/adapters/x402/chains/evm-client";
import { type Fate, fateOf, spansToSearch } from "@/lib/adapters/x402/schemes/evm/ask-chain";
import type { SignedRequest } from "@/lib/adapters/x402/signed-request";

const transferSchema = authorizationSchema.extend({ token: addressSchema, to: addressSchema, fromBlock: z.int() });

/** In one search, so that a node which shows a transfer also shows its memo. */
async function logsOfSending(client: PublicClient, address: Hex, from: Hex, fromBlock: bigint, toBlock: bigint) {
  const abi = [TRANSFER, WITH_MEMO] as const;
  const topics = [abi.map((event) => toEventSelector(event)), pad(from.toLowerCase() as Hex)];
  const filter = { address, topics, fromBlock: toHex(fromBlock), toBlock: toHex(toBlock) };
  return parseEventLogs({ abi, logs: await client.request({ method: "eth_getLogs", params: [filter] }) });
}

/**
 * A sponsor's signature changes the transaction's hash, so the transfer is found by its memo. A node that lags lists no
 * logs and gives no error, so finding none proves nothing until those that it did list account for the balance.
 */
export async function traceTransfer(client: PublicClient, { authorization }: SignedRequest): Promise<Fate> {
  const { token, from, to, nonce, validBefore, fromBlock } = transferSchema.parse(authorization);
  const before = BigInt(fromBlock) - 1n;
  let searched = { through: before, sent: 0n };
  const spansTo = (toBlock: bigint) => spansToSearch(client, { fromBlock: before + 1n, toBlock }, validBefore);

  const fate = await fateOf(client, validBefore, async (toBlock) => {
    searched = { through: before, sent: 0n };
    for await (const span of spansTo(toBlock)) {
      for (const log of await logsOfSending(client, token, from, span.fromBlock, span.toBlock)) {
        if (log.eventName === "Transfer") searched.sent += log.args.value;
        else if (log.args.memo === nonce && log.args.to.toLowerCase() === to.toLowerCase())
          return { txHash: log.transactionHash };
      }
      searched.through = span.toBlock;
    }
    return undefined;
  });
  if (fate.state !== "dead") return fate;

  let expected = (await balanceOf(client, token, from, before)) - searched.sent;
  for await (const span of spansTo(searched.through)) {
    const received = await client.getLogs({
      address: token,
      event: TRANSFER,
      args: { to: from },
      strict: true,
      ...span,
    });
    expected += received.reduce((sum, { args }) => sum + args.value, 0n);
  }
  if (expected !== (await balanceOf(client, token, from, searched.through)))
    throw new Error("The endpoint's logs do not add up to the balance");
  return fate;
}
