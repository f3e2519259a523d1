import { and, desc, eq, gt, inArray, min, ne, sql } from "drizzle-orm";
import type { Micros } from "@/lib/core/money/usd";
import type { Span } from "@/lib/core/time";
import { payments, tallies } from "@/lib/db/schema/payments";
import { IS_NO_PAYMENT, walletTransfers as transfers } from "@/lib/db/schema/wallet";
import type { Sql } from "@/lib/db/sql";
import type { Total } from "@/lib/ladder/limits";
import { IS_REFUND } from "@/lib/payments/amounts";
import { readBankFees } from "@/lib/payments/limits/tallies";
import type { Payment } from "@/lib/payments/state/payment";
import { findFirst } from "@/lib/payments/state/rows";
import { UNRESOLVED } from "./allowance";
import { rank, type Ranking, type Share, sumCounted, sumOf, talliedIn, within } from "./sums";
import { readWalletStatement, type WalletStatement } from "./wallet";

const ROWS_SHOWN = 50;
const LINES_SHOWN = 200;
const TAGS_SHOWN = 10;

export interface Statement {
  byPayee: Ranking;
  byAgent: Ranking;
  byCategory: Ranking;
  /** For each tag's name, by its value. */
  byTag: { name: string; top: Share[] }[];
  wallet?: WalletStatement;
  /** By tier. */
  fees: Ranking;
  /** What the bank charged for the transfers made in this month. */
  bankFeeMicros: Micros;
  stopped: Total;
  /** For this month's payments, whenever it came back. It is not taken off what was paid. */
  refundedMicros: Micros;
  /** Counted against the allowance, but not known to be paid. */
  unresolved: Total & { oldest: Payment[] };
}

async function rankTags(db: Sql, month: Span): Promise<Statement["byTag"]> {
  const name = sql<string>`substr(${tallies.key}, 1, instr(${tallies.key}, '=') - 1)`;
  const tagged = talliedIn("tag_month", month);
  const names = await db
    .select({ name })
    .from(tallies)
    .where(tagged)
    .groupBy(name)
    .orderBy(desc(sql`sum(${tallies.micros})`), name)
    .limit(TAGS_SHOWN);
  const valuesOf = (tag: string): Promise<Share[]> =>
    db
      .select({
        key: sql<string>`substr(${tallies.key}, ${tag.length + 2})`,
        micros: tallies.micros,
        count: tallies.count,
      })
      .from(tallies)
      .where(and(tagged, sql`${name} = ${tag}`))
      .orderBy(desc(tallies.micros), tallies.key)
      .limit(ROWS_SHOWN);
  return Promise.all(names.map(async (tag) => ({ ...tag, top: await valuesOf(tag.name) })));
}

/** The plus keeps SQLite off the index by time: what is looked for is rare, and a month's payments may be millions. */
const CREATED_AT = sql`+${payments.createdAt}`;

async function sumRefunded(db: Sql, month: Span): Promise<Micros> {
  const refunded = await db
    .select({ micros: sql<number | null>`sum(${transfers.micros})` })
    .from(transfers)
    .crossJoin(payments)
    .where(and(IS_NO_PAYMENT, IS_REFUND, eq(payments.id, transfers.paymentId), within(CREATED_AT, month)))
    .get();
  return refunded?.micros ?? 0;
}

/** The newest of the payments that make up the month's paid total. An invoice that came back is approved, but not among them. */
export function readPaidLines(db: Sql, month: Span): Promise<Payment[]> {
  const isPaid = and(eq(payments.status, "approved"), eq(sql`+${payments.resultState}`, "paid"));
  const inMonth = within(payments.createdAt, month);
  return findFirst(db, LINES_SHOWN, and(isPaid, inMonth), desc(payments.createdAt), desc(payments.seq));
}

export async function firstPaymentAt(db: Sql): Promise<number | undefined> {
  const [first] = await db.select({ at: min(payments.createdAt) }).from(payments);
  return first?.at ?? undefined;
}

/** A payment belongs to the month in which it was reserved, however much later it settled. */
export async function readStatement(db: Sql, month: Span): Promise<Statement> {
  const undecided = db.select({ seq: payments.seq }).from(payments).where(inArray(payments.status, UNRESOLVED));
  const sentBack = db
    .select({ seq: payments.seq })
    .from(payments)
    .where(and(gt(payments.invoiceKey, ""), ne(payments.resultState, "paid")));
  const isOpen = and(
    sql`${payments.seq} in (select seq from ${undecided} union select seq from ${sentBack})`,
    within(CREATED_AT, month),
  );
  const [byTag, wallet, byPayee, byAgent, byCategory, fees, bankFeeMicros, stopped, refundedMicros, open, oldest] =
    await Promise.all([
      rankTags(db, month),
      readWalletStatement(db, month),
      rank(db, "payee_month", month, ROWS_SHOWN),
      rank(db, "agent_day", month, ROWS_SHOWN),
      rank(db, "category_month", month, ROWS_SHOWN),
      rank(db, "cost_day", month, ROWS_SHOWN),
      readBankFees(db, month),
      sumOf(db, "stopped_day", month),
      sumRefunded(db, month),
      sumCounted(db, isOpen),
      findFirst(db, ROWS_SHOWN, isOpen, CREATED_AT),
    ]);
  const unresolved = { ...open, oldest };
  return { byPayee, byAgent, byCategory, byTag, wallet, fees, bankFeeMicros, stopped, refundedMicros, unresolved };
}
