import { unitsToMicros } from "@/lib/adapters/x402/assets";
import { TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import type { ReadAccount, Transfer } from "@/lib/payments/accounts";
import { GAS_PRICE_DECIMALS, type Hex } from "./evm";
import { AUTHORIZATION_USED, balanceOf, connect, isRateLimit, serves, TRANSFER, WITH_MEMO } from "./evm-client";

/** Public endpoints refuse wider searches, and some allow only ten blocks. */
const WIDEST_RANGE = 1000n;
const NARROWEST_RANGE = 10n;
/** One reading stops at the first of these, and the next carries on. */
const MAX_RANGES = 10;
const MAX_TRANSFERS = 2000;
const MAX_READING_MS = 10 * SECOND;

/** How the address of each of Tempo's tokens begins. */
const TEMPO_TOKENS = "0x20c000000000000000000000";
/** Tempo has no coin of its own, and takes its fees as transfers to this contract. */
const FEE_MANAGER = "0xfeec000000000000000000000000000000000000";

type Found = Omit<Transfer, "isFinal"> & { block: bigint };

export interface EvmAccount {
  network: string;
  /** With six decimals, so that its units are micro-dollars. */
  token: Hex;
  address: Hex;
}

const least = (a: bigint, b: bigint): bigint => (a < b ? a : b);

/** Reads a token's `Transfer` logs. The cursor is a block number. */
export function readEvmAccount(rpcUrl: string, { network, token, address }: EvmAccount): ReadAccount {
  const client = connect(rpcUrl);
  const isTempo = token.toLowerCase().startsWith(TEMPO_TOKENS);
  let range = WIDEST_RANGE;
  /** What lay past the last cursor. Finality can take thousands of blocks, too many to search at every reading. */
  let recent: { after: bigint; through: bigint; hash: Hex; found: Found[] } | undefined;

  /** By the place of each transfer's log. A nonce is logged just before the transfer that it allows, and a memo just after. */
  async function refsIn(fromBlock: bigint, toBlock: bigint): Promise<Map<string, Hex>> {
    const within = { address: token, fromBlock, toBlock, strict: true } as const;
    if (isTempo) {
      const memos = await client.getLogs({ ...within, event: WITH_MEMO, args: { from: address } });
      return new Map(memos.map((log) => [`${log.transactionHash} ${log.logIndex - 1}`, log.args.memo]));
    }
    const used = await client.getLogs({ ...within, event: AUTHORIZATION_USED, args: { authorizer: address } });
    return new Map(used.map((log) => [`${log.transactionHash} ${log.logIndex + 1}`, log.args.nonce]));
  }

  /** The fee manager also takes deposits, on anyone's behalf. So it is paid a fee only up to what the gas cost. */
  async function withFees(found: Found[]): Promise<Found[]> {
    const toManager = found.filter(
      ({ micros, counterparty }) => micros < 0 && counterparty.toLowerCase() === FEE_MANAGER,
    );
    const fees = new Set<Found>();
    for (const hash of new Set(toManager.map(({ txHash }) => txHash as Hex))) {
      const { gasUsed, effectiveGasPrice } = await client.getTransactionReceipt({ hash });
      const its = toManager.filter(({ txHash }) => txHash === hash);
      const sentMicros = its.reduce((sum, { micros }) => sum - micros, 0);
      if (sentMicros <= unitsToMicros(gasUsed * effectiveGasPrice, GAS_PRICE_DECIMALS))
        its.forEach((fee) => fees.add(fee));
    }
    return found.map((transfer) => ({ ...transfer, isFee: fees.has(transfer) }));
  }

  async function search(fromBlock: bigint, toBlock: bigint): Promise<Found[]> {
    const within = { address: token, fromBlock, toBlock, strict: true } as const;
    const sent = await client.getLogs({ ...within, event: TRANSFER, args: { from: address } });
    const received = await client.getLogs({ ...within, event: TRANSFER, args: { to: address } });
    const refs = sent.length > 0 ? await refsIn(fromBlock, toBlock) : new Map<string, Hex>();
    // Anyone can log a transfer of nothing in another's name, to plant a lookalike address in their history.
    const logs = [...sent, ...received]
      .filter(({ args }) => args.value > 0n && args.from !== args.to)
      .sort((a, b) => Number(a.blockNumber - b.blockNumber) || a.logIndex - b.logIndex);

    const times = new Map<bigint, bigint>();
    const counts = new Map<Hex, number>();
    const found: Found[] = [];
    for (const { args, blockNumber, blockTimestamp, logIndex, transactionHash: txHash } of logs) {
      const seconds = blockTimestamp ?? times.get(blockNumber) ?? (await client.getBlock({ blockNumber })).timestamp;
      times.set(blockNumber, seconds);
      // Its place in the transaction survives a reorganisation. Its place in the block does not.
      const place = counts.get(txHash) ?? 0;
      counts.set(txHash, place + 1);
      const isSent = args.from.toLowerCase() === address.toLowerCase();
      const counterparty = isSent ? args.to : args.from;
      found.push({
        id: `${txHash}:${place}`,
        txHash,
        block: blockNumber,
        at: Number(seconds) * SECOND,
        micros: Number(isSent ? -args.value : args.value),
        counterparty,
        ref: isSent ? refs.get(`${txHash} ${logIndex}`) : undefined,
      });
    }
    return isTempo ? withFees(found) : found;
  }

  /** Searches on from `after`, as far towards `head` as the limits and the endpoint allow. A 429 ends it. */
  async function searchOn(
    after: bigint,
    head: bigint,
    blockAt: (block: bigint) => Promise<unknown>,
  ): Promise<{ through: bigint; found: Found[] }> {
    const endsAt = performance.now() + MAX_READING_MS;
    let [through, found, wasTooWide] = [after, [] as Found[], false];
    for (let tries = 0; tries < MAX_RANGES && through < head; tries++) {
      if (found.length >= MAX_TRANSFERS || performance.now() > endsAt) break;
      const last = least(through + range, head);
      try {
        // First, so that a reading which is cut short needs no further call to keep what it has.
        await blockAt(last);
        found = found.concat(await search(through + 1n, last));
        through = last;
      } catch (error) {
        if (isRateLimit(error) && through > after) break;
        wasTooWide = true;
        const canNarrow = last - through > NARROWEST_RANGE;
        // After a 429 too, since one range may take more calls than the endpoint allows at once.
        if (canNarrow) range /= 10n;
        if (canNarrow && !isRateLimit(error)) continue;
        if (through > after) break;
        throw error;
      }
    }
    // What narrowed the range may have been a passing fault.
    if (through < head && !wasTooWide) range = least(range * 10n, WIDEST_RANGE);
    return { through, found };
  }

  /** Pinned by number: behind a load balancer, the next call's "latest" may be another block. */
  function balanceAt(blockNumber: bigint): Promise<bigint | undefined> {
    return balanceOf(client, token, address, blockNumber).catch((error: unknown) => {
      if (!isRateLimit(error)) throw error;
      return undefined;
    });
  }

  return async (cursor, afresh) => {
    if (!(await serves(client, network)))
      throw new TripwireError("unavailable", "Its endpoint serves another chain. Correct it in X402_RPC_URLS.");
    // In this order, because where blocks are final at once the later call sees the later block.
    const final = await client.getBlock({ blockTag: "finalized" });
    const head = await client.getBlock();
    const after = cursor === undefined ? final.number : BigInt(cursor);
    if (head.number < after) throw new TripwireError("unavailable", "Its endpoint is behind what it showed before.");
    const blocks = new Map([final, head].map((block) => [block.number, block]));
    async function blockAt(blockNumber: bigint) {
      const block = blocks.get(blockNumber) ?? (await client.getBlock({ blockNumber }));
      blocks.set(blockNumber, block);
      return block;
    }
    const newestFinal = final.number < after ? await blockAt(after) : final;

    const kept = !afresh && recent?.after === after && recent.through <= head.number ? recent : undefined;
    const known = kept && (await blockAt(kept.through)).hash === kept.hash ? kept : { through: after, found: [] };
    const { through, found: added } = await searchOn(known.through, head.number, blockAt);
    const found = [...known.found, ...added];
    const settled = await blockAt(least(newestFinal.number, through));
    const { hash } = await blockAt(through);
    const balance = through === head.number ? await balanceAt(through) : undefined;

    recent = { after: settled.number, through, hash, found: found.filter(({ block }) => block > settled.number) };
    return {
      transfers: found.map(({ block, ...transfer }) => ({ ...transfer, isFinal: block <= settled.number })),
      cursor: String(settled.number),
      finalAt: Number(settled.timestamp) * SECOND,
      balanceMicros: balance === undefined ? undefined : Number(balance),
    };
  };
}
