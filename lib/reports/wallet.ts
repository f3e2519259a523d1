import { and, count, eq, getTableColumns, gte, inArray, isNotNull, lt, min, type SQL, sql } from "drizzle-orm";
import type { Micros } from "@/lib/core/money/usd";
import { DAY, type Span } from "@/lib/core/time";
import { bySeq, type Page, readPage } from "@/lib/db/paging";
import { payments } from "@/lib/db/schema/payments";
import {
  authorizations,
  IS_NO_PAYMENT,
  IS_RECENT,
  walletAccounts,
  walletTransfers as transfers,
} from "@/lib/db/schema/wallet";
import type { Sql } from "@/lib/db/sql";
import type { Total } from "@/lib/ladder/limits";
import type { Account } from "@/lib/payments/accounts";
import type { PaymentEngine } from "@/lib/payments/engine";
import { booksOf, type Entry, isTied, NOT_READ, NOT_UNDONE } from "@/lib/wallet/books";
import { hasNoTransfer } from "@/lib/wallet/match";
import { accountsOf } from "@/lib/wallet/watch";
import { COUNTED, within } from "./sums";

const RUNWAY_DAYS = 7;
const NO_ENDPOINT = "It has no endpoint. Give it one in X402_RPC_URLS.";
const SUM = sql<number>`coalesce(sum(${transfers.micros}), 0)`;

export interface AccountView extends Omit<Account, "read"> {
  /** Null when it cannot be read, and then `problem` says why. */
  balanceMicros: Micros | null;
  problem?: string;
  readAt?: number;
  isLow: boolean;
}

export interface WalletView {
  accounts: AccountView[];
  isLocked?: true;
  /** Of the accounts that can be read. Test tokens count only where there is nothing else. */
  balanceMicros: Micros | null;
}

/** As the last readings left it. Nothing outside is called. */
export async function readWallet(engine: PaymentEngine): Promise<WalletView> {
  const { accounts: held, isLocked } = await accountsOf(engine);
  const all = held.length > 0 ? await booksOf(engine.db.read, held) : [];
  const accounts = held.map(({ read, ...account }, place): AccountView => {
    const books = all[place];
    if (!read || !books)
      return { ...account, balanceMicros: null, problem: read ? NOT_READ : NO_ENDPOINT, isLow: false };
    const { problem, balanceMicros, readAt, isLow } = books;
    const balance = problem === null ? { balanceMicros } : { balanceMicros: null, problem };
    return { ...account, readAt: readAt ?? undefined, isLow, ...balance };
  });
  const real = accounts.filter(({ testnet }) => !testnet);
  const balances = (real.length > 0 ? real : accounts).flatMap(({ balanceMicros }) => balanceMicros ?? []);
  return { accounts, isLocked, balanceMicros: balances.length > 0 ? balances.reduce((a, b) => a + b) : null };
}

/** What purchases took a day, over the last week or since the first of them. */
export async function readDailyOutflow(db: Sql, now: number): Promise<Micros> {
  const since = now - RUNWAY_DAYS * DAY;
  const isPaid = and(gte(transfers.at, since), inArray(sql`+${transfers.kind}`, ["payment", "fee"]), NOT_UNDONE);
  const paid = await db
    .select({ micros: SUM, firstAt: min(transfers.at) })
    .from(transfers)
    .where(isPaid)
    .get();
  return Math.round(Math.abs(paid?.micros ?? 0) / Math.max(1, (now - (paid?.firstAt ?? now)) / DAY));
}

export type TransferView = Entry & { network: string; payee: string | null };

/** Newest first. `unexplained` keeps to those that wait for the owner's word. */
export function listTransfers(
  db: Sql,
  { before, limit, unexplained }: { before?: number; limit: number; unexplained?: boolean },
): Promise<Page<TransferView, number>> {
  const select = db
    .select({ ...getTableColumns(transfers), network: walletAccounts.network, payee: payments.payee })
    .from(transfers)
    .innerJoin(walletAccounts, eq(walletAccounts.id, transfers.accountId))
    .leftJoin(payments, eq(payments.id, transfers.paymentId));
  const where = unexplained ? and(IS_NO_PAYMENT, inArray(transfers.kind, ["unexplained", "difference"])) : undefined;
  return readPage(select, { ...bySeq(transfers), descending: true, where, after: before, limit });
}

export interface WalletStatement {
  /** Of an account first read during the month, it is the balance then. */
  openingMicros: Micros;
  /** Negative where money left. With the opening balance they add up to the closing one. */
  moved: Partial<Record<Entry["kind"], Total>>;
  closingMicros: Micros;
  /** Paid on someone's word, with no transfer yet. */
  notOnChain: Total;
  /** At its last reading, each account's balance on the chain was what its transfers add up to. */
  ties: boolean;
  /** The oldest of those readings. */
  readAt: number;
}

/** By the time of each transfer's block. Absent when no account had been read by the month's end. */
export async function readWalletStatement(db: Sql, month: Span): Promise<WalletStatement | undefined> {
  const opened = and(lt(walletAccounts.openedAt, month.endsAt), isNotNull(walletAccounts.finalMicros));
  const inOpened = inArray(
    sql`+${transfers.accountId}`,
    db.select({ id: walletAccounts.id }).from(walletAccounts).where(opened),
  );
  const sumWhere = (condition: SQL | undefined): SQL =>
    sql`(${db.select({ micros: SUM }).from(transfers).where(and(inOpened, condition))})`;
  // One statement, so that a reading committed meanwhile cannot fall between its parts.
  const closing = sql<number>`sum(${walletAccounts.finalMicros}) + ${sumWhere(IS_RECENT)} - ${sumWhere(and(gte(transfers.at, month.endsAt), NOT_UNDONE))}`;
  const inMonth = and(inOpened, within(transfers.at, month), NOT_UNDONE);
  const [accounts, rows, notOnChain] = await Promise.all([
    db.select().from(walletAccounts).where(opened),
    db
      .select({ kind: sql<Entry["kind"] | "closing">`${transfers.kind}`, micros: SUM, count: count() })
      .from(transfers)
      .where(inMonth)
      .groupBy(sql`+${transfers.kind}`)
      .unionAll(
        db
          .select({ kind: sql<"closing">`'closing'`, micros: closing, count: count() })
          .from(walletAccounts)
          .where(opened),
      ),
    db
      .select(COUNTED)
      .from(authorizations)
      .crossJoin(payments)
      .where(
        and(
          eq(payments.id, authorizations.paymentId),
          eq(sql`+${payments.status}`, "approved"),
          within(authorizations.signedAt, month),
          isNotNull(authorizations.dueAt),
          hasNoTransfer(db),
        ),
      )
      .get(),
  ]);
  if (accounts.length === 0) return undefined;
  const closingMicros = rows.find(({ kind }) => kind === "closing")?.micros ?? 0;
  const lines = rows.filter(({ kind }) => kind !== "closing");
  return {
    openingMicros: lines.reduce((left, { micros }) => left - micros, closingMicros),
    moved: Object.fromEntries(lines.map(({ kind, ...total }) => [kind, total])),
    closingMicros,
    notOnChain: notOnChain ?? { micros: 0, count: 0 },
    ties: accounts.every(isTied),
    readAt: Math.min(...accounts.map(({ readAt }) => readAt ?? 0)),
  };
}
