import { erc20Abi, getAbiItem, type Hex, pad, toEventSelector, toHex } from "viem";
import { BASE } from "@/e2e/fakes/merchant/quotes";
import { serveOnLoopback } from "@/e2e/fakes/scripted-server";
import { usd } from "@/lib/core/money/usd";

const TRANSFER = toEventSelector(getAbiItem({ abi: erc20Abi, name: "Transfer" }));
const USED = toEventSelector("AuthorizationUsed(address,bytes32)");
const FUNDS = usd(100_000);
const FINALITY_BLOCKS = 2;

export interface Settled {
  from: Hex;
  to: Hex;
  value: string;
  nonce: Hex;
  transaction: Hex;
}

/**
 * What Tripwire reads of a chain with a block a second: balances, blocks and logs. It checks nothing, because a real
 * node on the same two cores would settle far fewer payments than either payer can make.
 */
export async function startChain() {
  const settled: (Settled & { block: number })[] = [];
  const head = () => Math.floor(Date.now() / 1000) - 1;
  const blockNumbered = (tag: string) => ({ latest: head(), finalized: head() - FINALITY_BLOCKS })[tag] ?? Number(tag);
  const sentBy = (word: string, from: number, to: number) =>
    settled.filter(({ block, from: payer }) => block >= from && block <= to && word.endsWith(payer.slice(2)));

  const methods = {
    eth_chainId: () => toHex(8453),
    eth_getBlockByNumber(tag: string) {
      const number = toHex(blockNumbered(tag));
      return { number, timestamp: number, hash: pad(number), transactions: [] };
    },
    eth_call({ to, data }: { to?: Hex; data: Hex }, tag = "latest") {
      if (!to) return pad(toHex(8453));
      return pad(toHex(sentBy(data, 0, blockNumbered(tag)).reduce((left, { value }) => left - Number(value), FUNDS)));
    },
    eth_getLogs: ({ topics: [event, payer], fromBlock, toBlock }: { topics: Hex[]; fromBlock: Hex; toBlock: Hex }) =>
      sentBy(payer ?? "", Number(fromBlock), Number(toBlock)).map(({ to, value, nonce, transaction, block }) => ({
        address: BASE.asset,
        blockNumber: toHex(block),
        blockTimestamp: toHex(block),
        transactionHash: transaction,
        ...(event === TRANSFER
          ? { logIndex: "0x1", topics: [TRANSFER, payer, pad(to)], data: pad(toHex(Number(value))) }
          : { logIndex: "0x0", topics: [USED, payer, nonce], data: "0x" }),
      })),
  };

  const server = await serveOnLoopback(({ body }) => {
    const { id, method, params = [] } = JSON.parse(body);
    const result = Reflect.apply(methods[method as keyof typeof methods], undefined, params);
    return { status: 200, body: { jsonrpc: "2.0", id, result } };
  });
  const settle = (payment: Settled) =>
    settled.push({ ...payment, from: payment.from.toLowerCase() as Hex, block: head() + 1 });
  return { ...server, settle };
}
