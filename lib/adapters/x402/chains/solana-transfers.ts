import { getCompiledTransactionMessageDecoder } from "@solana/kit";
import { TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import type { ReadAccount, Transfer } from "@/lib/payments/accounts";
import { unitsToMicros } from "@/lib/adapters/x402/assets";
import { type ChainTransaction, digestOf, type Entry, type SolanaChain, tokenAccountOf } from "./solana-chain";

/** One reading stops at the first of these, or at the endpoint's first refusal, and the next carries on. */
const MAX_TRANSACTIONS = 2000;
const MAX_READING_MS = 10 * SECOND;
const CALLS_AT_ONCE = 5;
/** Solana's own endpoints allow 40 calls of one kind in ten seconds, and payments need some of them. */
const MAX_PUBLIC_TRANSACTIONS = 30;

type Found = Omit<Transfer, "isFinal">;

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

async function transferIn(chain: SolanaChain, owner: string, txHash: string): Promise<Found | undefined> {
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

/** Reads an owner's USDC. The cursor is a final slot. */
export function readSolanaAccount(chain: SolanaChain, owner: string): ReadAccount {
  const fault = (what: string): TripwireError =>
    new TripwireError("unavailable", `The endpoint for ${chain.network.name} ${what}.`);
  const most = chain.isPublic ? MAX_PUBLIC_TRANSACTIONS : MAX_TRANSACTIONS;
  const keyOf = ({ slot, signature }: Entry): string => `${slot} ${signature}`;
  /** What has been fetched past the cursor. Each transaction costs a call, and is listed until it is final. */
  let known = new Map<string, Found | undefined>();

  /** Oldest first. It throws only if it got nowhere. */
  async function fetchSome(entries: Entry[]): Promise<void> {
    const [endsAt, had] = [performance.now() + MAX_READING_MS, known.size];
    const fetchOne = async (entry: Entry): Promise<void> => {
      const transfer = await transferIn(chain, owner, entry.signature);
      known.set(keyOf(entry), transfer);
    };
    for (let from = 0; from < entries.length && performance.now() < endsAt; from += CALLS_AT_ONCE) {
      const calls = await Promise.allSettled(entries.slice(from, from + CALLS_AT_ONCE).map(fetchOne));
      const refusal = calls.find((call) => call.status === "rejected");
      if (refusal && known.size === had) throw refusal.reason;
      if (refusal) return;
    }
  }

  return async (cursor, afresh) => {
    if (!(await chain.servesNetwork())) throw fault("serves another chain. Correct it in X402_RPC_URLS");
    const { absoluteSlot: finalSlot } = await chain.finalized();
    const after = cursor === undefined ? finalSlot : Number(cursor);
    const balance = await chain.balance(owner);
    if (finalSlot < after || balance.slot < finalSlot) throw fault("is behind the chain");
    if (!(await chain.remembers(after)))
      throw fault("has dropped the history since the last reading. Use a fuller one");

    const entries = [];
    for await (const entry of chain.history(owner, after + 1, balance.slot))
      if (entry.slot <= balance.slot) entries.push(entry);
    entries.reverse();
    const listed = new Set(afresh ? [] : entries.map(keyOf));
    known = new Map([...known].filter(([key]) => listed.has(key)));
    const isUnread = (entry: Entry): boolean => !known.has(keyOf(entry));
    await fetchSome(entries.filter(isUnread).slice(0, most));

    const firstUnread = entries.find(isUnread);
    // The cursor cannot stop inside a slot.
    const read = entries.filter(({ slot }) => slot < (firstUnread?.slot ?? Infinity));
    const reached = firstUnread ? Math.min(read.at(-1)?.slot ?? after, finalSlot) : finalSlot;
    return {
      transfers: read.flatMap((entry) => {
        const transfer = known.get(keyOf(entry));
        return transfer ? { ...transfer, isFinal: entry.slot <= finalSlot } : [];
      }),
      cursor: String(reached),
      finalAt: (await chain.timeOf(reached)) * SECOND,
      ...(!firstUnread && { balanceMicros: unitsToMicros(balance.units, chain.network.usdc.decimals) }),
    };
  };
}
