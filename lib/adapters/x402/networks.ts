import type { Micros } from "@/lib/core/money/usd";
import { type Network, NETWORKS, unitsToMicros } from "./assets";
import { addressSchema, findPayableNetwork } from "./evm";
import { findSolanaNetwork } from "./solana";

/** A network of any kind that the rail can pay on. */
export function findRailNetwork(idOrV1Name: string): Network | undefined {
  return findPayableNetwork(idOrV1Name) ?? findSolanaNetwork(idOrV1Name);
}

export function railNetworkIds(): string[] {
  return NETWORKS.map(({ id }) => id).filter(findRailNetwork);
}

export type Probe = { state: "serves"; balance?: Micros } | { state: "other_chain" | "no_answer" };

async function ask(rpcUrl: string, id: string, owner: string | undefined): Promise<Probe> {
  const [solana, evm] = [findSolanaNetwork(id), findPayableNetwork(id)];
  if (solana) {
    const chain = new (await import("./solana-chain")).SolanaChain(rpcUrl, solana);
    if (!(await chain.servesNetwork())) return { state: "other_chain" };
    if (!owner) return { state: "serves" };
    return { state: "serves", balance: unitsToMicros((await chain.balance(owner)).units, solana.usdc.decimals) };
  }
  const chain = (await import("./chain")).connectChain(rpcUrl);
  if (!evm || (await chain.networkId()) !== id) return { state: "other_chain" };
  return { state: "serves", balance: owner ? await chain.balance(evm, addressSchema.parse(owner)) : undefined };
}

/** Asks an endpoint whether it serves a network, and for an owner's USDC there. */
export function probe(rpcUrl: string, id: string, owner: string | undefined): Promise<Probe> {
  return ask(rpcUrl, id, owner).catch(() => ({ state: "no_answer" }));
}
