import type { PublicClient } from "viem";
import type { Refusal, Wallet, X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import type { SignedRequest } from "@/lib/adapters/x402/signed-request";
import { formatUsd, type Micros } from "@/lib/core/money/usd";
import { isoTime, SECOND } from "@/lib/core/time";
import type { RailOutcome } from "@/lib/payments/rail";

/** Deployed nowhere: run as a constructor, it returns the CHAINID opcode's value. */
const READ_CHAIN_ID = "0x4660005260206000f3";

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
  const chain = (await import("@/lib/adapters/x402/chains/chain")).connectChain(rpcUrl);
  try {
    return (await chain.networkId()) === network ? await ask(chain.client) : otherChain(network);
  } catch {
    return { problem: `The endpoint for ${network} gave no usable answer.` };
  }
}

function otherChain(network: string): Unanswered {
  return { problem: `The endpoint for ${network} serves another chain. Correct it in X402_RPC_URLS.` };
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

/** A scheme's `lookup`, given its way of reading an authorization's fate. */
export async function lookUpOnChain(
  { authorization, amountMicros }: SignedRequest,
  wallet: Wallet,
  read: (client: PublicClient) => Promise<Fate>,
): Promise<RailOutcome> {
  const chain = authorization.network;
  const unknown = (userMessage: string): RailOutcome => ({ state: "unknown", chain, userMessage });
  const fate = await askChain(wallet, chain, async (client) => {
    const found = await read(client);
    return found.state !== "dead" || (await executesAs(client, chain)) ? found : otherChain(chain);
  });
  if ("problem" in fate) return unknown(fate.problem);
  switch (fate.state) {
    case "used":
      return {
        state: "paid",
        chain,
        amountMicros: fate.amountMicros ?? amountMicros,
        ...(fate.txHash && { txHash: fate.txHash }),
      };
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
      const expiry = isoTime(authorization.validBefore * SECOND);
      return unknown(`The authorization is unused so far. It is released once a block after ${expiry} is final.`);
    }
  }
}

/** A merchant would refuse an empty wallet too, but only after taking a signature that then has to expire. */
export function tooLittle({ priceMicros, asset, network }: X402Offer, feeMicros: Micros = 0): Refusal {
  const reason = `The wallet holds less than ${formatUsd(priceMicros + feeMicros)} of ${asset?.symbol} on ${network.name}.`;
  return { errorCode: "insufficient_funds", reason };
}
