import { and, eq, lte } from "drizzle-orm";
import { isTripwireError } from "@/lib/core/errors";
import { HOUR, MINUTE } from "@/lib/core/time";
import { walletAccounts } from "@/lib/db/schema/wallet";
import type { Account } from "@/lib/payments/accounts";
import type { PaymentEngine } from "@/lib/payments/engine";
import { alertUnread } from "./alerts";
import { accountIdOf, type Books, NOT_READ } from "./books";
import { recordReading } from "./record";

const LEASE_MS = MINUTE;
const UNREAD_ALERT_MS = HOUR;

/** Takes an account's lease, unless some process has it or has tried within `everyMs`. */
function claim({ db }: PaymentEngine, account: Account, now: number, everyMs: number): Promise<Books | undefined> {
  const lease = { triedAt: now, heldUntil: now + LEASE_MS };
  const setWhere = and(lte(walletAccounts.heldUntil, now), lte(walletAccounts.triedAt, now - everyMs));
  return db.write(async (tx) => {
    const [books] = await tx.sql
      .insert(walletAccounts)
      .values({ id: accountIdOf(account), network: account.network, problem: NOT_READ, ...lease })
      .onConflictDoUpdate({ target: walletAccounts.id, set: lease, setWhere })
      .returning();
    return books;
  });
}

/** A cursor that no balance has borne out may be a wrong endpoint's, and beyond the right one's reach. */
function afterFault(books: Books, problem: string | undefined, now: number): Partial<Books> {
  const rereadAt = books.rereadAt ?? (books.cursor === books.tiedCursor ? null : now + HOUR);
  return { problem: problem ?? "Its endpoint gave no usable answer.", rereadAt };
}

/** Reads an account's chain once and stores what it shows. An endpoint's fault becomes the account's `problem`. */
export async function readAccount(
  engine: PaymentEngine,
  account: Account,
  now: number,
  everyMs: number,
): Promise<void> {
  const claimed = account.read && (await claim(engine, account, now, everyMs));
  if (!claimed) return;
  const rereads = claimed.rereadAt !== null && claimed.rereadAt <= now;
  const cursor = rereads ? claimed.tiedCursor : claimed.cursor;
  const reading = await account
    .read?.(cursor ?? undefined, rereads)
    .catch((error: unknown) => (isTripwireError(error) ? error.message : undefined));

  await engine.db.write(async (tx) => {
    const work = { engine, tx };
    const stillOurs = and(eq(walletAccounts.id, claimed.id), eq(walletAccounts.triedAt, now));
    const [books] = await tx.sql.update(walletAccounts).set({ heldUntil: 0 }).where(stillOurs).returning();
    if (!books) return;
    const changes =
      typeof reading === "object"
        ? await recordReading(work, account, rereads ? { ...books, rereadAt: null } : books, reading)
        : afterFault(books, reading, tx.now);
    const firstTriedAt = books.firstTriedAt ?? now;
    await tx.sql
      .update(walletAccounts)
      .set({ ...changes, firstTriedAt })
      .where(stillOurs);
    const isUnread = typeof reading !== "object" || reading.balanceMicros === undefined;
    if (isUnread && tx.now - (books.readAt ?? books.watchedAt ?? firstTriedAt) >= UNREAD_ALERT_MS)
      await alertUnread(work, account, changes.problem ?? "");
  });
}
