import type { PublicClient } from "viem";

/** Public endpoints refuse wider searches. */
export const LOG_SEARCH_BLOCKS = 1000n;

/** An hour of the fastest chain's blocks is 15 pages. */
const MAX_PAGES = 40;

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
