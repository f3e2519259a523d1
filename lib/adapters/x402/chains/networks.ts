import type { Micros } from "@/lib/core/money/usd";
import { findNetwork, type Network, NETWORKS, unitsToMicros } from "@/lib/adapters/x402/assets";
import { addressSchema, findPayableNetwork, TEMPO_NETWORKS } from "./evm";
import { findSolanaNetwork } from "./solana";

const findTempoNetwork = (id: string): Network | undefined =>
  TEMPO_NETWORKS.includes(id) ? findNetwork(id) : undefined;

/** What the wallet pays with there. */
export function dollarsOn({ id }: Network): string {
  return (
    findTempoNetwork(id)
      ?.assets.map(({ symbol }) => symbol)
      .join(" or ") ?? "USDC"
  );
}

/** A network of any kind that the rail can pay on. */
export function findRailNetwork(idOrV1Name: string): Network | undefined {
  return findPayableNetwork(idOrV1Name) ?? findSolanaNetwork(idOrV1Name) ?? findTempoNetwork(idOrV1Name);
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
  const assets = evm ? [evm.usdc] : findTempoNetwork(id)?.assets;
  if (!assets || (await chain.networkId()) !== id) return { state: "other_chain" };
  if (!owner) return { state: "serves" };
  const balances = await Promise.all(assets.map((asset) => chain.balance(asset, addressSchema.parse(owner))));
  return { state: "serves", balance: balances.reduce((sum, micros) => sum + micros) };
}

/** Asks an endpoint whether it serves a network, and for an owner's USDC there. */
export function probe(rpcUrl: string, id: string, owner: string | undefined): Promise<Probe> {
  return ask(rpcUrl, id, owner).catch(() => ({ state: "no_answer" }));
}
