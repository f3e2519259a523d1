import { type Asset, findNetwork, type Network, NETWORKS, unitsToMicros } from "@/lib/adapters/x402/assets";
import type { Micros } from "@/lib/core/money/usd";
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
  const { balanceOf, connect, serves } = await import("./evm-client");
  const client = connect(rpcUrl);
  const assets = evm ? [evm.usdc] : findTempoNetwork(id)?.assets;
  if (!assets || !(await serves(client, id))) return { state: "other_chain" };
  if (!owner) return { state: "serves" };
  const microsOf = async ({ address, decimals }: Asset): Promise<Micros> =>
    unitsToMicros(await balanceOf(client, addressSchema.parse(address), addressSchema.parse(owner)), decimals);
  return { state: "serves", balance: (await Promise.all(assets.map(microsOf))).reduce((sum, micros) => sum + micros) };
}

/** Asks an endpoint whether it serves a network, and for an owner's USDC there. */
export function probe(rpcUrl: string, id: string, owner: string | undefined): Promise<Probe> {
  return ask(rpcUrl, id, owner).catch(() => ({ state: "no_answer" }));
}
