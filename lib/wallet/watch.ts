import { isTripwireError } from "@/lib/core/errors";
import type { Account } from "@/lib/payments/accounts";
import type { PaymentEngine } from "@/lib/payments/engine";
import { alertOnLowBalances } from "./alerts";
import { type Books, booksOf } from "./books";
import { matchTransfers } from "./match";
import { confirmFromTransfers, forgetExpired, lookUpUnseen } from "./prove";
import { readAccount } from "./read";

/** The rail's accounts, or why it can show none. */
export async function accountsOf({ ports }: PaymentEngine): Promise<{ accounts: Account[]; isLocked?: true }> {
  try {
    return { accounts: (await ports.rail?.accounts?.()) ?? [] };
  } catch (error) {
    if (isTripwireError(error)) return { accounts: [], isLocked: true };
    throw error;
  }
}

async function reconcile(engine: PaymentEngine, accounts: Account[]): Promise<Books[]> {
  for (const account of accounts) await matchTransfers(engine, account);
  const network = (await booksOf(engine.db.read, accounts)).filter((books) => books !== undefined);
  for (const books of network) await confirmFromTransfers(engine, books);
  return network;
}

async function watchNetwork(
  engine: PaymentEngine,
  id: string,
  accounts: Account[],
  now: number,
  everyMs: number,
): Promise<void> {
  for (const account of accounts) await readAccount(engine, account, now, everyMs);
  const network = await reconcile(engine, accounts);
  if (network.some(({ problem }) => problem === null)) {
    await lookUpUnseen(engine, id, network);
    // A lookup may have named the transaction that a transfer was waiting for.
    await reconcile(engine, accounts);
  }
  await forgetExpired(engine, id, network);
}

/**
 * One round: read each account's chain, say what each transfer is, and prove or disprove payments by them.
 * Networks go side by side, so that one whose endpoint fails stops no other.
 */
export async function watchWallet(engine: PaymentEngine, now: number, everyMs: number): Promise<void> {
  const { accounts } = await accountsOf(engine);
  if (accounts.length === 0) return;
  const rounds = [...new Set(accounts.map(({ network }) => network))].map((id) => {
    const watched = accounts.filter(({ network, read }) => network === id && read);
    return watchNetwork(engine, id, watched, now, everyMs);
  });
  const failure = (await Promise.allSettled(rounds)).find((round) => round.status === "rejected");
  await alertOnLowBalances(engine, accounts);
  if (failure) throw failure.reason;
}
