import type { PublicClient } from "viem";
import { noAnswer, otherChain } from "@/lib/adapters/x402/chains/endpoints";
import type { Wallet } from "@/lib/adapters/x402/schemes/scheme";
import type { SignedRequest } from "@/lib/adapters/x402/signed-request";
import type { Micros } from "@/lib/core/money/usd";
import { isoTime, SECOND } from "@/lib/core/time";
import type { RailOutcome } from "@/lib/payments/rail";

/** Deployed nowhere: run as a constructor, it returns the CHAINID opcode's value. */
const READ_CHAIN_ID = "0x4660005260206000f3";

/** Public endpoints refuse wider searches. */
export const LOG_SEARCH_BLOCKS = 1000n;

/** An hour of the fastest chain's blocks is 15 pages. */
const MAX_PAGES = 40;

export interface Use {
  txHash?: string;
  /** Absent when it is the signed amount. */
  amountMicros?: Micros;
}

/** `untraced`: it was used, and the chain has yet to show for how much. */
export type Fate = ({ state: "used" } & Use) | { state: "open" | "dead" | "untraced" };

export interface Unanswered {
  problem: string;
}

/** Runs `ask` against the network's endpoint, once that has named the right chain. An error's own text is never passed on. */
export async function askChain<Answer extends object>(
  wallet: Wallet,
  network: string,
  ask: (client: PublicClient) => Promise<Answer>,
): Promise<Answer | Unanswered> {
  const rpcUrl = wallet.endpoint(network);
  if (!rpcUrl)
    return { problem: `Give ${network} an endpoint in X402_RPC_URLS, and payments like this one settle themselves.` };
  // viem is slow to load, so the modules that need it are imported on first use.
  const { connect, serves } = await import("@/lib/adapters/x402/chains/evm-client");
  const client = connect(rpcUrl);
  try {
    return (await serves(client, network)) ? await ask(client) : { problem: otherChain(network) };
  } catch {
    return { problem: noAnswer(network) };
  }
}

/** On the wrong chain every authorization looks unused, and a proxy can answer `eth_chainId` for itself. The EVM cannot. */
async function executesAs(client: PublicClient, network: string): Promise<boolean> {
  const { data = "0x0" } = await client.call({ data: READ_CHAIN_ID });
  return `eip155:${BigInt(data)}` === network;
}

/** An authorization is dead once it is unused as of a final block from after its expiry. */
export async function fateOf(
  client: PublicClient,
  validBefore: number,
  useAsOf: (block: bigint) => Promise<Use | undefined>,
): Promise<Fate> {
  // Pinned by number: behind a load balancer, the next call's "latest" may be an older block.
  const head = await client.getBlock();
  const use = await useAsOf(head.number);
  if (use) return { state: "used", ...use };
  if (head.timestamp < validBefore) return { state: "open" };
  const final = await client.getBlock({ blockTag: "finalized" });
  if (final.timestamp < validBefore) return { state: "open" };
  // Asked again: the head may have been replaced since, and where blocks are final at once, this one is newer.
  const finalUse = await useAsOf(final.number);
  return finalUse ? { state: "used", ...finalUse } : { state: "dead" };
}

interface Span {
  fromBlock: bigint;
  toBlock: bigint;
}

/** The ranges to search for a transfer that was signed at `fromBlock`, oldest first, up to its expiry or to `toBlock`. */
export async function* spansToSearch(
  client: PublicClient,
  { fromBlock, toBlock }: Span,
  validBefore: number,
): AsyncGenerator<Span> {
  for (let start = fromBlock, pages = 0; start <= toBlock; start += LOG_SEARCH_BLOCKS) {
    // Stopping short must never pass for having found nothing.
    if (++pages > MAX_PAGES) throw new Error("The search for a transfer is too long");
    const end = start + LOG_SEARCH_BLOCKS - 1n;
    yield { fromBlock: start, toBlock: end < toBlock ? end : toBlock };
    if (end < toBlock && (await client.getBlock({ blockNumber: end })).timestamp >= validBefore) return;
  }
}

/** A scheme's `lookup`, given its way of reading an authorization's fate. */
export async function lookUpOnChain(
  signed: SignedRequest,
  wallet: Wallet,
  read: (client: PublicClient) => Promise<Fate>,
): Promise<RailOutcome> {
  const { network: chain, validBefore } = signed.authorization;
  const unknown = (userMessage: string): RailOutcome => ({ state: "unknown", chain, userMessage });
  const fate = await askChain(wallet, chain, async (client) => {
    const found = await read(client);
    return found.state !== "dead" || (await executesAs(client, chain)) ? found : { problem: otherChain(chain) };
  });
  if ("problem" in fate) return unknown(fate.problem);
  switch (fate.state) {
    case "used": {
      const { txHash, amountMicros = signed.amountMicros } = fate;
      return { state: "paid", chain, amountMicros, ...(txHash && { txHash }) };
    }
    case "dead":
      return {
        state: "not_paid",
        chain,
        errorCode: "expired_unused",
        userMessage: "The authorization expired unused.",
      };
    case "untraced":
      return unknown("The authorization was used. Its ceiling stays counted until the chain shows the amount.");
    case "open": {
      const expiry = isoTime(validBefore * SECOND);
      return unknown(`The authorization is unused so far. It is released once a block after ${expiry} is final.`);
    }
  }
}
