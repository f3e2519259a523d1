import { and, gt, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { pageOf } from "@/lib/db/paging";
import { approvedPayees, payeeHistories, payeeTrust } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import { stillCounts, type Thresholds, thresholdsFor } from "@/lib/ladder/calibration";
import { deniedBy } from "@/lib/ladder/rules";
import { type PayeeRecord, readPayee } from "@/lib/payees/records";
import type { PaymentEngine } from "@/lib/payments/engine";
import { type Payee, payeeOf } from "@/lib/screening/payee";

const PAGE_SIZE = 50;

/** "listed" is in the policy; "approved" became known when the owner approved a payment to it. */
export type Standing = "blocked" | "listed" | "approved" | "unlisted";

export interface PayeeProfile extends PayeeRecord, Thresholds {
  payee: Payee;
  name: string | undefined;
  standing: Standing;
  /** The entry that gives it this standing: its own, or a parent domain's. */
  entry: string | undefined;
  /** Reported or overcharged, so its payments come to the owner. */
  watched: boolean;
}

/** History and trust are those of the whole registrable domain, as the rules see them. */
export async function readProfiles(engine: PaymentEngine, payees: Payee[]): Promise<PayeeProfile[]> {
  const db = engine.db.read;
  const now = engine.clock.now();
  const [rules, approvedList] = await Promise.all([engine.rules.read(db), engine.approvedPayees.read(db)]);
  return Promise.all(
    payees.map(async (payee) => {
      const { history, trust } = await readPayee(db, payee.group);
      const [denied, listed, approved] = [
        deniedBy(rules.denied, payee.id),
        rules.known.entryFor(payee),
        approvedList.entryFor(payee),
      ];
      return {
        payee,
        history,
        trust,
        ...thresholdsFor(rules, trust, null, now),
        name: listed?.name ?? approved?.name ?? (history.name || undefined),
        standing: denied ? "blocked" : listed ? "listed" : approved ? "approved" : "unlisted",
        entry: denied ?? listed?.payee ?? approved?.payee,
        watched: stillCounts(trust.reportedAt, now) || trust.overchargedAt !== undefined,
      };
    }),
  );
}

async function namesIn(db: Sql, column: SQLiteColumn, after: string, part: string, limit: number): Promise<string[]> {
  const where = and(gt(column, after), sql`instr(lower(${column}), ${part}) > 0`);
  const rows = await db.select({ name: column }).from(column.table).where(where).orderBy(column).limit(limit);
  return rows.map(({ name }) => String(name));
}

/** In order of name: every payee that the policy names, the owner approved, or the checks have a record of. */
export async function listPayees(
  engine: PaymentEngine,
  { cursor = "", q = "" }: { cursor?: string; q?: string },
): Promise<{ payees: PayeeProfile[]; nextCursor: string | undefined }> {
  const db = engine.db.read;
  const part = q.trim().toLowerCase();
  const rules = await engine.rules.read(db);
  const inPolicy = [...rules.known.names(), ...rules.denied].filter(
    (name) => name > cursor && name.toLowerCase().includes(part),
  );
  const columns = [payeeHistories.payeeGroup, payeeTrust.payeeGroup, approvedPayees.payee];
  const stored = await Promise.all(columns.map((column) => namesIn(db, column, cursor, part, PAGE_SIZE + 1)));
  const names = [...new Set([...inPolicy, ...stored.flat()])].sort();
  const { items, nextCursor } = pageOf(names, PAGE_SIZE, (name) => name);
  return { payees: await readProfiles(engine, items.map(payeeOf)), nextCursor: nextCursor ?? undefined };
}

/** The payees that most recently earned their first signal. */
export async function newlyJudged(engine: PaymentEngine, limit: number): Promise<PayeeProfile[]> {
  const rows = await engine.db.read
    .select({ name: payeeTrust.payeeGroup })
    .from(payeeTrust)
    .orderBy(sql`rowid desc`)
    .limit(limit);
  return readProfiles(
    engine,
    rows.map(({ name }) => payeeOf(name)),
  );
}
