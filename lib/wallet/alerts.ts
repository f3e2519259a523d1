import { eq } from "drizzle-orm";
import { enqueueAlert } from "@/lib/alerts/outbox";
import { formatUsd, type Micros, usd } from "@/lib/core/money/usd";
import { DAY, HOUR } from "@/lib/core/time";
import { walletAccounts } from "@/lib/db/schema/wallet";
import type { Account } from "@/lib/payments/accounts";
import type { PaymentEngine, Work } from "@/lib/payments/engine";
import { accountIdOf, booksOf, type Entry, hasTransfers, nameOf } from "./books";

function alertAbout(
  { engine, tx }: Work,
  account: Account,
  kind: string,
  text: string,
  quietMs: number,
  cause = "",
): Promise<void> {
  const { network, asset, address } = account;
  const alert = { kind, text, path: "/wallet", fields: { network, asset, address } };
  return enqueueAlert(engine, tx, alert, { key: `${kind} ${accountIdOf(account)} ${cause}`, until: tx.now + quietMs });
}

export function alertUnexplained(work: Work, account: Account, { counterparty }: Entry, what: string): Promise<void> {
  const text = `${what} It went to ${counterparty}. If you did not send it, someone has the key: move the rest to a new wallet.`;
  return alertAbout(work, account, "unexplained_transfer", text, HOUR, counterparty ?? "");
}

export function alertDifference(work: Work, account: Account, micros: Micros, since: number): Promise<void> {
  const difference = `${formatUsd(Math.abs(micros))} ${micros < 0 ? "less" : "more"}`;
  const text = `The wallet holds ${difference} of ${nameOf(account)} than its transfers add up to. Compare its endpoint with a block explorer.`;
  return alertAbout(work, account, "wallet_differs", text, DAY, String(since));
}

export function alertUnread(work: Work, account: Account, problem: string): Promise<void> {
  const text = `${nameOf(account)} has not been read for over an hour, so money could leave it unseen. ${problem}`;
  return alertAbout(work, account, "wallet_unread", text, DAY);
}

/** Tells the owner once each time an account falls under `lowBalanceUsd`. One that was never funded is low only if all are. */
export async function alertOnLowBalances(engine: PaymentEngine, accounts: Account[]): Promise<void> {
  const { db, rules } = engine;
  const lineMicros = usd((await rules.read(db.read)).policy.lowBalanceUsd ?? 0);
  const all = await booksOf(db.read, accounts);
  const anyFunded = all.some((books) => books?.balanceMicros);
  for (const [place, account] of accounts.entries()) {
    const books = all[place];
    if (!books || books.balanceMicros === null || books.problem !== null) continue;
    const { balanceMicros } = books;
    const isLow =
      balanceMicros < lineMicros && (balanceMicros > 0 || !anyFunded || (await hasTransfers(db.read, books)));
    if (isLow === books.isLow) continue;
    await db.write(async (tx) => {
      await tx.sql.update(walletAccounts).set({ isLow }).where(eq(walletAccounts.id, books.id));
      const text = `The wallet holds ${formatUsd(balanceMicros)} of ${nameOf(account)}, under your ${formatUsd(lineMicros)}. Fund it at ${account.address}.`;
      if (isLow) await alertAbout({ engine, tx }, account, "low_balance", text, HOUR);
    });
  }
}
