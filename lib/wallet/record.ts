import { and, eq, inArray, max, ne, sql } from "drizzle-orm";
import type { Micros } from "@/lib/core/money/usd";
import { backoff } from "@/lib/core/retry";
import { HOUR, MINUTE } from "@/lib/core/time";
import { IS_NO_PAYMENT, IS_RECENT, walletTransfers } from "@/lib/db/schema/wallet";
import type { Tx } from "@/lib/db/sql";
import type { Account, Reading, Transfer } from "@/lib/payments/accounts";
import type { Work } from "@/lib/payments/engine";
import { canonicalWallet } from "@/lib/screening/payee";
import { alertDifference } from "./alerts";
import type { Books } from "./books";

const ROWS_A_STATEMENT = 500;
/** A lagging endpoint leaves transfers out for a moment. A difference that outlasts this is shown to the owner. */
const PATIENCE_MS = 5 * MINUTE;

const { accountId, id, at, kind, micros, seq, state } = walletTransfers;

function* batchesOf<Item>(items: Item[]): Generator<Item[]> {
  for (let from = 0; from < items.length; from += ROWS_A_STATEMENT) yield items.slice(from, from + ROWS_A_STATEMENT);
}

const sumOf = (transfers: { micros: Micros }[]): Micros => transfers.reduce((sum, each) => sum + each.micros, 0);

function rowOf(
  books: Books,
  { isFinal, isFee, counterparty, ...transfer }: Transfer,
): typeof walletTransfers.$inferInsert {
  return {
    ...transfer,
    accountId: books.id,
    counterparty: canonicalWallet(counterparty),
    state: isFinal ? "final" : "recent",
    kind: isFee ? "fee" : "unmatched",
  };
}

/** Stores what is new or has changed. What a transfer was found to be stays with it, even through a reorganisation. */
async function storeTransfers(
  tx: Tx,
  books: Books,
  { transfers, balanceMicros }: Reading,
): Promise<{ madeFinal: Micros; recent: Micros }> {
  const isRecent = and(eq(sql`+${accountId}`, books.id), IS_RECENT, ne(kind, "difference"));
  const rows = await tx.sql.select({ id, at, micros }).from(walletTransfers).where(isRecent);
  const recent = new Map(rows.map((row) => [row.id, row]));
  const changed = transfers.filter((transfer) => transfer.isFinal || recent.get(transfer.id)?.at !== transfer.at);
  const written = [];
  for (const batch of batchesOf(changed)) {
    const set = { state: sql`excluded.state`, at: sql`excluded.at` };
    written.push(
      ...(await tx.sql
        .insert(walletTransfers)
        .values(batch.map((transfer) => rowOf(books, transfer)))
        .onConflictDoUpdate({ target: [accountId, id], set, setWhere: ne(state, "final") })
        .returning({ state, micros })),
    );
  }
  // A reading that stopped short says nothing of what lies beyond it.
  const seen = new Set(transfers.map((transfer) => transfer.id));
  const undone = balanceMicros === undefined ? [] : [...recent.keys()].filter((each) => !seen.has(each));
  for (const batch of batchesOf(undone)) {
    const where = and(eq(accountId, books.id), inArray(id, batch));
    await tx.sql.update(walletTransfers).set({ state: "undone" }).where(where);
  }
  return {
    madeFinal: sumOf(written.filter((row) => row.state === "final")),
    recent: sumOf(await tx.sql.select({ micros }).from(walletTransfers).where(isRecent)),
  };
}

async function showDifference({ tx }: Work, books: Books, differenceMicros: Micros): Promise<void> {
  const standing = and(eq(sql`+${accountId}`, books.id), IS_NO_PAYMENT, eq(kind, "difference"));
  const shown = await tx.sql.select({ micros }).from(walletTransfers).where(standing).get();
  if (shown?.micros === differenceMicros) return;
  // A new amount gets a new number, so that the owner can accept only the one that they saw.
  await tx.sql.delete(walletTransfers).where(standing);
  if (differenceMicros === 0) return;
  const entry = { accountId: books.id, id: `difference:${tx.now}`, at: tx.now, micros: differenceMicros };
  await tx.sql.insert(walletTransfers).values({ ...entry, state: "recent", kind: "difference" });
}

/** Stores a reading, and holds its balance against the sum of the transfers. Returns what changes in the account's books. */
export async function recordReading(
  work: Work,
  account: Account,
  books: Books,
  reading: Reading,
): Promise<Partial<Books>> {
  const { tx } = work;
  const { cursor, finalAt, balanceMicros } = reading;
  const { madeFinal, recent } = await storeTransfers(tx, books, reading);
  const read = {
    cursor,
    finalAt,
    openedAt: books.openedAt ?? finalAt,
    watchedAt: books.watchedAt ?? tx.now,
    finalMicros: books.finalMicros === null ? null : books.finalMicros + madeFinal,
    rereadAt: books.untiedSince === null ? null : books.rereadAt,
  };
  if (balanceMicros === undefined) return { ...read, problem: "Tripwire is catching up with its chain." };

  const balanced = { ...read, balanceMicros, readAt: tx.now, problem: null };
  const tied = { ...balanced, tiedCursor: cursor, untiedSince: null, rereadAt: null };
  if (read.finalMicros === null) {
    const last = await tx.sql
      .select({ seq: max(seq) })
      .from(walletTransfers)
      .get();
    return { ...tied, finalMicros: balanceMicros - recent, openingSeq: last?.seq ?? 0 };
  }
  const differenceMicros = balanceMicros - read.finalMicros - recent;
  if (differenceMicros === 0) {
    if (books.untiedSince !== null) await showDifference(work, books, 0);
    return tied;
  }
  const untiedSince = books.untiedSince ?? tx.now;
  const waitedMs = tx.now - untiedSince;
  const untied = { untiedSince, rereadAt: read.rereadAt ?? tx.now + backoff({ waitedMs }, 0, HOUR) };
  if (waitedMs < PATIENCE_MS)
    return { ...read, ...untied, problem: "Its transfers do not add up to its balance, so they are being read again." };
  await showDifference(work, books, differenceMicros);
  await alertDifference(work, account, differenceMicros, untiedSince);
  return { ...balanced, ...untied };
}
