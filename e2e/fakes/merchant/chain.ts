import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { decodeFunctionData, encodeEventTopics, type Hex, keccak256, pad, parseAbi, toHex } from "viem";
import { usd } from "@/lib/core/money/usd";
import { BASE } from "./quotes";

const TOKEN_ABI = parseAbi([
  "function authorizationState(address, bytes32) view returns (bool)",
  "function balanceOf(address) view returns (uint256)",
  "event AuthorizationUsed(address indexed authorizer, bytes32 indexed nonce)",
]);

export interface Transfer {
  from: Hex;
  to: Hex;
  micros: number;
  nonce: Hex;
  txHash: Hex;
}

const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** USDC on Base behind JSON-RPC, with one block a second. Every wallet starts with the same funds. */
export async function startChain() {
  const transfers: Transfer[] = [];
  const defaults = {
    chainId: 8453,
    fundsMicros: usd(100),
    /** How far the chain's clock runs ahead of the real one. */
    aheadSeconds: 0,
    finalitySeconds: 60,
    fault: undefined as "http_500" | "http_429" | "garbage" | undefined,
  };
  const settings = { ...defaults };

  const now = () => Math.floor(Date.now() / 1000) + settings.aheadSeconds;
  const isUsed = (from: string, nonce: string) => transfers.some((it) => same(it.from, from) && it.nonce === nonce);
  const balanceOf = (owner: string) =>
    transfers.reduce((left, { from, micros }) => left - (same(from, owner) ? micros : 0), settings.fundsMicros);
  const topicsOf = ({ from, nonce }: Transfer) =>
    encodeEventTopics({ abi: TOKEN_ABI, eventName: "AuthorizationUsed", args: { authorizer: from, nonce } });

  function call({ to, data }: { to?: Hex; data: Hex }): Hex {
    // The only code that Tripwire runs without an address reads the chain's id.
    if (!to) return pad(toHex(settings.chainId));
    if (!same(to, BASE.asset)) return "0x";
    const { functionName, args } = decodeFunctionData({ abi: TOKEN_ABI, data });
    return pad(toHex(functionName === "balanceOf" ? Math.max(0, balanceOf(args[0])) : isUsed(...args)));
  }

  const methods: Record<string, (parameter: never) => unknown> = {
    eth_chainId: () => toHex(settings.chainId),
    eth_call: call,
    eth_getBlockByNumber(tag: string) {
      const at = toHex(now() - (tag === "finalized" ? settings.finalitySeconds : 0));
      return { number: at, timestamp: at, transactions: [] };
    },
    eth_getLogs: ({ topics }: { topics: Hex[] }) =>
      transfers
        .filter((transfer) => same(topicsOf(transfer).join(), topics.join()))
        .map((transfer) => ({ address: BASE.asset, topics, data: "0x", transactionHash: transfer.txHash })),
  };

  const server = createServer(async (request, response) => {
    const { id, method, params } = (await json(request)) as { id: number; method: string; params?: never[] };
    if (settings.fault === "garbage") return void response.end("<html>");
    if (settings.fault) return void response.writeHead(settings.fault === "http_500" ? 500 : 429).end();
    const result = methods[method]?.(params?.[0] as never);
    const answer = result === undefined ? { error: { code: -32601, message: "no such method" } } : { result };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  /** Throws where the token contract would revert. The facilitator checks the signature. */
  function requireTransferable({ from, micros, nonce }: Omit<Transfer, "txHash">, validBefore: number): void {
    if (isUsed(from, nonce)) throw new Error("authorization is used");
    if (now() >= validBefore) throw new Error("authorization is expired");
    if (balanceOf(from) < micros) throw new Error("transfer amount exceeds balance");
  }

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    settings,
    transfers,
    requireTransferable,
    transfer(transfer: Omit<Transfer, "txHash">, validBefore: number): Hex {
      requireTransferable(transfer, validBefore);
      const txHash = keccak256(transfer.nonce);
      transfers.push({ ...transfer, txHash });
      return txHash;
    },
    reset() {
      transfers.length = 0;
      Object.assign(settings, defaults);
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export type FakeChain = Awaited<ReturnType<typeof startChain>>;
