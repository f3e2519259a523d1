import { eq, inArray, ne, sql } from "drizzle-orm";
import type { Micros } from "@/lib/core/money/usd";
import { walletAccounts, walletTransfers } from "@/lib/db/schema/wallet";
import type { Sql } from "@/lib/db/sql";
import type { Account } from "@/lib/payments/accounts";

/** What is stored of an account. */
export type Books = typeof walletAccounts.$inferSelect;
export type Entry = typeof walletTransfers.$inferSelect;

export const NOT_READ = "It has not been read yet.";
export const NOT_UNDONE = ne(walletTransfers.state, "undone");

/** Another key, or another token, starts books of its own. */
export function accountIdOf({ network, token, address }: Account): string {
  return `${network} ${token} ${address}`;
}

export function nameOf({ asset, networkName }: Account): string {
  return `${asset} on ${networkName}`;
}

/** In the order of `accounts`. One that has never been tried has none. */
export async function booksOf(db: Sql, accounts: Account[]): Promise<(Books | undefined)[]> {
  const ids = accounts.map(accountIdOf);
  const rows = await db.select().from(walletAccounts).where(inArray(walletAccounts.id, ids));
  return ids.map((id) => rows.find((row) => row.id === id));
}

/** The last reading reached the present, and its transfers add up to its balance. */
export function isTied(books: Books | undefined): boolean {
  return books !== undefined && books.balanceMicros !== null && books.problem === null && books.untiedSince === null;
}

export async function addToFinal(db: Sql, accountId: string, micros: Micros): Promise<void> {
  const finalMicros = sql`${walletAccounts.finalMicros} + ${micros}`;
  await db.update(walletAccounts).set({ finalMicros }).where(eq(walletAccounts.id, accountId));
}

export async function hasTransfers(db: Sql, { id }: Books): Promise<boolean> {
  const { accountId } = walletTransfers;
  return (await db.select({ accountId }).from(walletTransfers).where(eq(accountId, id)).limit(1).get()) !== undefined;
}
