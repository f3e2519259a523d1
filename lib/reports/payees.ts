import { and, gt, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { pageOf } from "@/lib/db/paging";
import { approvedPayees, payeeHistories, payeeTrust } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import { agentGlob } from "@/lib/identity/agent-match";
import { stillCounts, type Thresholds, thresholdsFor } from "@/lib/ladder/calibration";
import { deniedBy } from "@/lib/ladder/rules";
import { type PayeeRecord, readPayee } from "@/lib/payees/records";
import type { PaymentEngine } from "@/lib/payments/engine";
import { parsePayee, type Payee, payeeOf } from "@/lib/screening/payee";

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
      const denied = deniedBy(rules.denied, payee.id);
      const listed = rules.known.entryFor(payee);
      const approved = approvedList.entryFor(payee);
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

/** Where payees are stored, and the names that they go by there. */
const STORED: [id: SQLiteColumn, name: SQL][] = [
  [payeeHistories.payeeGroup, sql`${payeeHistories.history} ->> '$.name'`],
  [approvedPayees.payee, sql`${approvedPayees.name}`],
  [payeeTrust.payeeGroup, sql`''`],
];

async function storedMatches(db: Sql, words: string[], after: string, limit: number): Promise<string[]> {
  const reads = STORED.map(([id, name]) => {
    // GLOB, because SQLite's own lower() knows only ASCII.
    const holds = words.map((word) => sql`${id} || ' ' || coalesce(${name}, '') glob ${`*${agentGlob(word)}*`}`);
    return db
      .select({ id })
      .from(id.table)
      .where(and(gt(id, after), ...holds))
      .orderBy(id)
      .limit(limit);
  });
  return (await Promise.all(reads)).flat().map(({ id }) => String(id));
}

/** In order of name: every payee that the policy names, the owner approved, or the checks have a record of. */
export async function listPayees(
  engine: PaymentEngine,
  { cursor = "", q = "" }: { cursor?: string; q?: string },
): Promise<{ payees: PayeeProfile[]; nextCursor: string | undefined }> {
  const db = engine.db.read;
  const words = q.slice(0, 200).toLowerCase().match(/\S+/g) ?? [];
  const rules = await engine.rules.read(db);
  const matches = (id: string): boolean => {
    const text = `${id} ${rules.known.entryFor(payeeOf(id))?.name ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const inPolicy = [...rules.known.names(), ...rules.denied].filter(
    (id) => id > cursor && (words.length === 0 || matches(id)),
  );
  const names = [...new Set([...inPolicy, ...(await storedMatches(db, words, cursor, PAGE_SIZE + 1))])].sort();
  const { items, nextCursor } = pageOf(names, PAGE_SIZE, (name) => name);
  return { payees: await readProfiles(engine, items.map(payeeOf)), nextCursor: nextCursor ?? undefined };
}

/** The payee that someone means by a name such as "CloudHost". A domain, a wallet or an unclear name stays as typed. */
export async function payeeMeantBy(engine: PaymentEngine, typed: string): Promise<string> {
  if ("payee" in parsePayee(typed, engine.privateHosts)) return typed;
  const { payees } = await listPayees(engine, { q: typed });
  const named = payees.filter(({ name }) => name?.toLowerCase() === typed.trim().toLowerCase());
  const [only, ...others] = named.length > 0 ? named : payees;
  return only && others.length === 0 ? only.payee.id : typed;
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
