import { z } from "zod";
import type { Span } from "@/lib/core/time";
import type { Micros } from "@/lib/core/money/usd";
import type { LookupContext } from "@/lib/payments/rail";
import type { Cli, LaneName } from "./cli";
import type { ExecuteRequest } from "./execute-request";
import { fieldsOf, instant, maybe, message, problemOf } from "./reply";

const PAGE_SIZE = 100;
const MAX_PAGES = 10;
const DOLLAR_ASSET = /^(?:USDC(?:\.e)?|USDT|USDG|PYUSD)$/i;

const transactionSchema = z.object({
  direction: message,
  chain_id: maybe(z.int().positive()),
  asset_symbol: message,
  amount_raw: maybe(z.string().regex(/^\d{1,40}$/)),
  decimals: maybe(z.int().min(0).max(36)),
  tx_hash: message,
  x402: maybe(z.object({ request_url: maybe(z.string()), session_id: message })),
});

const eventSchema = z.object({
  id: z.string(),
  status: message,
  error_code: message,
  occurred_at: instant,
  details: maybe(z.object({ transaction: maybe(transactionSchema) })),
});

const pageSchema = z.object({ events: z.array(eventSchema) });

export interface Charge {
  at: number;
  amountMicros?: Micros;
  url?: string;
  sessionId?: string;
  txHash?: string;
  chain?: string;
}

function microsOf({ asset_symbol = "", amount_raw, decimals }: z.output<typeof transactionSchema>): Micros | undefined {
  if (amount_raw === undefined || decimals === undefined || !DOLLAR_ASSET.test(asset_symbol)) return undefined;
  const unit = 10n ** BigInt(decimals);
  const micros = Number((BigInt(amount_raw) * 1_000_000n + unit - 1n) / unit);
  return Number.isSafeInteger(micros) ? micros : undefined;
}

function chargeOf({ status, error_code, occurred_at, details }: z.output<typeof eventSchema>): Charge[] {
  const transaction = details?.transaction;
  // Kite logs a payment that settled and delivered nothing as a failure.
  const settled = status === "completed" || error_code === "payment_settled_unfulfilled";
  if (!transaction || !settled || (transaction.direction ?? "debit") !== "debit") return [];
  return [
    {
      at: occurred_at,
      amountMicros: microsOf(transaction),
      url: transaction.x402?.request_url,
      sessionId: transaction.x402?.session_id,
      txHash: transaction.tx_hash,
      chain: transaction.chain_id === undefined ? undefined : `eip155:${transaction.chain_id}`,
    },
  ];
}

/** Every charge from `since` on, and perhaps some older. A list with a gap could make one of two look unique. */
export async function readCharges(cli: Cli, lane: LaneName, since: number): Promise<Charge[] | { problem: string }> {
  // By id, because a payment made between two pages pushes an event onto both.
  const events = new Map<string, z.output<typeof eventSchema>>();
  for (let page = 0; page < MAX_PAGES; page++) {
    const paging = ["--limit", String(PAGE_SIZE), "--offset", String(page * PAGE_SIZE)];
    const answer = await cli.json("kpass", lane, ["activity", "--kind", "x402_payment", ...paging]);
    const found = fieldsOf(pageSchema, answer)?.events;
    if (!found) return { problem: problemOf(answer) };
    for (const event of found) events.set(event.id, event);
    if (found.length < PAGE_SIZE || found.some((event) => event.occurred_at < since)) {
      return [...events.values()].flatMap(chargeOf);
    }
  }
  return { problem: `Kite has made over ${MAX_PAGES * PAGE_SIZE} payments since.` };
}

function sameHash(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && a.toLowerCase() === b?.toLowerCase();
}

/** Kite's activity carries no idempotency key, so a charge is ours only if it can be nobody else's. */
export function ownCharge(
  charges: Charge[],
  request: ExecuteRequest,
  span: Span,
  { evidence, otherPayments }: Omit<LookupContext, "firstSentAt">,
): Charge | undefined {
  if (evidence.txHash !== undefined) return charges.find(({ txHash }) => sameHash(txHash, evidence.txHash));

  const toUrl = charges.filter(({ url, at }) => url === request.url && at >= span.startsAt);
  const onOwnSession = request.steppedUp && toUrl.find(({ sessionId }) => sessionId === request.sessionId);
  if (onOwnSession) return onOwnSession;

  if (otherPayments.some(({ txHash }) => txHash === undefined)) return undefined;
  const candidates = toUrl.filter(
    (charge) =>
      charge.at < span.endsAt &&
      charge.amountMicros !== undefined &&
      charge.amountMicros === request.priceMicros &&
      (request.sessionId === undefined || (charge.sessionId ?? request.sessionId) === request.sessionId) &&
      !otherPayments.some(({ txHash }) => sameHash(txHash, charge.txHash)),
  );
  return candidates.length === 1 ? candidates[0] : undefined;
}
