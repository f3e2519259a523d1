import { getCompiledTransactionMessageDecoder } from "@solana/kit";
import { TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import type { Reading, Transfer } from "@/lib/payments/accounts";
import { unitsToMicros } from "./assets";
import { type ChainTransaction, digestOf, type SolanaChain, tokenAccountOf } from "./solana-chain";

/** Each costs a call, and the public endpoints allow 40 of one kind in ten seconds. */
const MAX_TRANSACTIONS = 25;

/** How each USDC account changed. Balances show a transfer however it was made, by a delegate or inside a program too. */
function changesIn({ transaction, meta }: ChainTransaction, mint: string) {
  const { staticAccounts } = getCompiledTransactionMessageDecoder().decode(transaction.messageBytes);
  const accounts = [...staticAccounts, ...(meta.loadedAddresses?.writable ?? [])];
  const changes = new Map<number, { account?: string; owner?: string; units: bigint }>();
  for (const [balances, sign] of [
    [meta.preTokenBalances, -1n],
    [meta.postTokenBalances, 1n],
  ] as const) {
    for (const { accountIndex, owner, uiTokenAmount } of balances.filter((balance) => balance.mint === mint)) {
      const units = (changes.get(accountIndex)?.units ?? 0n) + sign * uiTokenAmount.amount;
      changes.set(accountIndex, { account: accounts[accountIndex], owner, units });
    }
  }
  return [...changes.values()].toSorted((a, b) => Number(a.units - b.units));
}

async function transferIn(
  chain: SolanaChain,
  owner: string,
  txHash: string,
): Promise<Omit<Transfer, "isFinal"> | undefined> {
  const { usdc } = chain.network;
  const [found, own] = await Promise.all([chain.transaction(txHash), tokenAccountOf(chain.network, owner)]);
  const changes = changesIn(found, usdc.address);
  const units = changes.find(({ account }) => account === own)?.units;
  if (!units) return undefined;
  const hasLeft = units < 0n;
  const other = changes.at(hasLeft ? -1 : 0);
  return {
    id: txHash,
    txHash,
    at: found.blockTime * SECOND,
    micros: hasLeft ? -unitsToMicros(-units, usdc.decimals) : unitsToMicros(units, usdc.decimals),
    // Tokens that were minted or burnt have no other side.
    counterparty: other && other.units * units < 0n && other.owner ? other.owner : usdc.address,
    ...(hasLeft && { ref: digestOf(found.transaction) }),
  };
}

/** Reads an owner's USDC after `cursor`, which is a final slot. */
export async function readSolanaAccount(chain: SolanaChain, owner: string, cursor?: string): Promise<Reading> {
  const fault = (what: string): TripwireError =>
    new TripwireError("unavailable", `The endpoint for ${chain.network.name} ${what}.`);
  if (!(await chain.servesNetwork())) throw fault("serves another chain. Correct it in X402_RPC_URLS");
  const { absoluteSlot: finalSlot } = await chain.finalized();
  const after = cursor === undefined ? finalSlot : Number(cursor);
  const balance = await chain.balance(owner);
  if (finalSlot < after || balance.slot < finalSlot) throw fault("is behind the chain");
  if (!(await chain.remembers(after))) throw fault("has dropped the history since the last reading. Use a fuller one");

  const entries = [];
  for await (const entry of chain.history(owner, after + 1, balance.slot))
    if (entry.slot <= balance.slot) entries.push(entry);
  entries.reverse();
  // The cursor cannot stop inside a slot.
  const lastSlot = entries.length > MAX_TRANSACTIONS ? entries[MAX_TRANSACTIONS - 1]?.slot : undefined;
  const transfers: Transfer[] = [];
  for (const { signature, slot } of entries.filter(({ slot }) => slot <= (lastSlot ?? Infinity))) {
    const transfer = await transferIn(chain, owner, signature);
    if (transfer) transfers.push({ ...transfer, isFinal: slot <= finalSlot });
  }
  const reached = Math.min(lastSlot ?? finalSlot, finalSlot);
  return {
    transfers,
    cursor: String(reached),
    finalAt: (await chain.timeOf(reached)) * SECOND,
    ...(lastSlot === undefined && { balanceMicros: unitsToMicros(balance.units, chain.network.usdc.decimals) }),
  };
}
