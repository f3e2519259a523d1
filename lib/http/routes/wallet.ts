import { z } from "zod";
import { explorerUrl } from "@/lib/core/explorers";
import { toUsd } from "@/lib/core/money/usd";
import { isoTime, SECOND } from "@/lib/core/time";
import { TRANSFER_KINDS } from "@/lib/db/schema/wallet";
import { route } from "@/lib/http/route";
import { listTransfers, readWallet, type TransferView } from "@/lib/reports/wallet";
import { markAsOwn, requireUnexplained } from "@/lib/wallet/own";
import { readAccount } from "@/lib/wallet/read";
import { accountsOf } from "@/lib/wallet/watch";

/** However often it is called, an endpoint is asked no more often than this. */
const FRESH_FOR_MS = 2 * SECOND;

const accountSchema = z.object({
  network: z.string().describe("CAIP-2."),
  asset: z.string().describe("The token's symbol."),
  token: z.string().describe("The token's contract or mint."),
  address: z.string(),
  testnet: z.boolean(),
  balanceUsd: z.number().nullable().describe("Null when it cannot be read."),
  problem: z.string().optional().describe("Why it cannot be read."),
});

const transferSchema = z.object({
  id: z.string(),
  network: z.string(),
  at: z.string(),
  amountUsd: z.number().describe("Negative when money left."),
  kind: z.enum(TRANSFER_KINDS),
  state: z.enum(["recent", "final", "undone"]),
  counterparty: z.string().nullable(),
  txHash: z.string().nullable(),
  explorerUrl: z.string().optional(),
  receiptId: z.string().nullable().describe("The payment that it made, or refunds."),
});

/** The schema keeps its own fields, and drops the rest. */
function shown({ seq, at, micros, paymentId, ...transfer }: TransferView): z.output<typeof transferSchema> {
  const url = explorerUrl(transfer.network, "tx", transfer.txHash ?? undefined);
  const renamed = { id: String(seq), at: isoTime(at), amountUsd: toUsd(micros), receiptId: paymentId };
  return transferSchema.parse({ ...transfer, ...renamed, explorerUrl: url });
}

export const wallet = route("GET /api/wallet", {
  summary: "The accounts that the rail pays from, with their balances. A rail with no wallet of its own has none.",
  access: "viewer",
  response: z.object({ accounts: z.array(accountSchema) }),
  async handle({ runtime }) {
    const now = runtime.clock.now();
    const { accounts: held } = await accountsOf(runtime);
    await Promise.all(held.map((account) => readAccount(runtime, account, now, FRESH_FOR_MS)));
    const accounts = (await readWallet(runtime)).accounts.map(({ balanceMicros, ...account }) =>
      accountSchema.parse({ ...account, balanceUsd: balanceMicros === null ? null : toUsd(balanceMicros) }),
    );
    return { accounts };
  },
});

export const transfers = route("GET /api/wallet/transfers", {
  summary: "The wallet's transfers in and out, newest first, with what each was.",
  access: "viewer",
  query: z.object({
    cursor: z.coerce.number().int().positive().optional(),
    limit: z.coerce.number().int().min(1).max(500).default(100),
  }),
  response: z.object({ transfers: z.array(transferSchema), nextCursor: z.string().nullable() }),
  async handle({ runtime, query }) {
    const { items, nextCursor } = await listTransfers(runtime.db.read, { before: query.cursor, limit: query.limit });
    return { transfers: items.map(shown), nextCursor: nextCursor === null ? null : String(nextCursor) };
  },
});

export const own = route("POST /api/wallet/transfers/:id/own", {
  summary: "Say that an unexplained transfer was your own. It does not lift a halt.",
  access: "owner",
  response: transferSchema.pick({ id: true, kind: true }),
  async terms({ runtime, params }) {
    const { txHash, micros, counterparty } = await requireUnexplained(runtime.db.read, params.id);
    return { txHash, micros, counterparty };
  },
  loosens: { action: "mark this transfer as your own" },
  async handle({ runtime, caller, params }) {
    const { seq, kind } = await markAsOwn(runtime, params.id, caller.id);
    return { id: String(seq), kind };
  },
});
