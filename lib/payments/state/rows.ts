import { and, between, desc, eq, gt, inArray, ne, type SQL, sql } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import type { Micros } from "@/lib/core/money/usd";
import type { Span } from "@/lib/core/time";
import { matching, placeholdersFor, prepared } from "@/lib/db/prepared";
import { IS_ASKED_AND_COUNTED, payments } from "@/lib/db/schema/payments";
import { storedColumns } from "@/lib/db/seal";
import type { Sql } from "@/lib/db/sql";
import { agentGlob, matchesAgent } from "@/lib/identity/agent-match";
import { sameAgent } from "@/lib/ladder/agent-id";
import type { Candidate } from "@/lib/ladder/candidate";
import { chargeOf, type Facts } from "@/lib/ladder/facts";
import { quorumAskedIn } from "@/lib/ladder/quorum";
import type { Rules } from "@/lib/ladder/rules";
import { asPayment, isHeld, type Payment } from "./payment";

const { placeholder } = sql;
const CHARGES_COMPARED = 50;
const UNCONFIRMED_COMPARED = 200;

/** Leaves out the generated columns, which cost a parse of the JSON each. */
const STORED = storedColumns(payments);

type Finder = (db: Sql, values: Record<string, unknown>) => Promise<Payment | undefined>;

function finder(where: SQL | undefined, ...order: SQL[]): Finder {
  const query = prepared((db) =>
    db
      .select(STORED)
      .from(payments)
      .where(where)
      .orderBy(...order),
  );
  return async (db, values) => {
    const row = await query(db).get(values);
    return row && asPayment(row);
  };
}

const byId = finder(matching(payments, "id"));
const byInvoice = finder(matching(payments, "invoiceKey"));
const byRequestKey = finder(
  and(matching(payments, "requestKey"), matchesAgent(payments.agentId)),
  // 0.1.0 kept a key for each spelling of an agent. A repeat must find the payment that it made itself.
  desc(eq(payments.agentId, placeholder("agentId"))),
);

export const findPayment = (db: Sql, id: string): Promise<Payment | undefined> => byId(db, { id });
export const findByInvoice = (db: Sql, invoiceKey: string): Promise<Payment | undefined> =>
  byInvoice(db, { invoiceKey });
export const findByRequestKey = (db: Sql, agentId: string, requestKey: string): Promise<Payment | undefined> =>
  byRequestKey(db, { agentId, agent: agentGlob(agentId), requestKey });

/** With `agentId`, another agent's payment is as absent as one that never was. */
export async function requirePayment(db: Sql, id: string, agentId?: string): Promise<Payment> {
  const payment = await findPayment(db, id);
  if (payment && (agentId === undefined || sameAgent(payment.agentId, agentId))) return payment;
  throw new TripwireError("not_found", `There is no receipt ${id.slice(0, 60)}. Check the id.`);
}

const insertRow = prepared((db) => db.insert(payments).values(placeholdersFor(payments)));

const selectFence = prepared((db) =>
  db.select({ fence: payments.fence }).from(payments).where(matching(payments, "id")),
);

export async function insertPayment(db: Sql, payment: Payment): Promise<void> {
  if (isHeld(payment)) selectFence(db).foresee(payment);
  await insertRow(db).send(payment);
}

function updater(columns: (keyof typeof STORED)[]): (db: Sql, before: Payment, after: Payment) => Promise<boolean> {
  const set = Object.fromEntries(columns.map((name) => [name, sql`${sql.param(placeholder(name), STORED[name])}`]));
  const unchangedSince = and(matching(payments, "seq", "id"), eq(payments.fence, placeholder("fenceBefore")));
  const query = prepared((db) => db.update(payments).set(set).where(unchangedSince));
  return async (db, before, after) => {
    const values = { ...after, fenceBefore: before.fence };
    if (isHeld(after)) selectFence(db).foresee(after);
    if (selectFence(db).peek(before)?.fence !== before.fence) return (await query(db).run(values)).rowsAffected === 1;
    // The fence was read under this lock, so a remote database need not be waited for.
    await query(db).send(values);
    return true;
  };
}

const LEASE = ["dueAt", "fence", "waitsOn"] as const;

/** False when the row has changed since `before` was read. What was asked for, by whom and when, is never rewritten. */
export const updatePayment = updater([
  ...LEASE,
  ...(["status", "phase", "code", "details", "requestKey", "invoiceKey"] as const),
  ...(["countedMicros", "costMicros", "plannedTier", "decidedTier", "decidedAt"] as const),
]);

export const updateLease = updater([...LEASE]);

const selectSameCharge = prepared((db) =>
  db
    .select({ id: payments.id, createdAt: payments.createdAt, intent: payments.intent })
    .from(payments)
    .where(
      and(
        matching(payments, "payeeGroup"),
        eq(payments.countedMicros, placeholder("micros")),
        // Spelled out, so that SQLite knows the partial index applies.
        sql`${payments.countedMicros} > 0`,
        gt(payments.createdAt, placeholder("since")),
        ne(payments.id, placeholder("except")),
        sql`(${placeholder("anyUrl")} or ${payments.url} is ${placeholder("url")})`,
      ),
    )
    .orderBy(desc(payments.createdAt))
    .limit(CHARGES_COMPARED),
);

export async function findSameCharge(
  db: Sql,
  { intent, payee }: Candidate,
  rules: Rules,
  charge: { micros: Micros; since: number; except: string },
): Promise<Facts["sameCharge"]> {
  const wanted = chargeOf(intent, rules, charge.micros);
  const sameUrl = { anyUrl: Number(wanted === ""), url: intent.url ?? null };
  const rows = await selectSameCharge(db).all({ ...charge, ...sameUrl, payeeGroup: payee.group });
  const same = rows.find((row) => chargeOf(row.intent, rules, charge.micros) === wanted);
  return same && { id: same.id, createdAt: same.createdAt };
}

/** Unknown, and not merely for having `chargedNothing`. */
export const IS_UNCONFIRMED = sql`${eq(payments.status, "payment_unknown")} and ${payments.details} ->> '$.result.errorCode' is not 'nothing_charged'`;

export function findUnconfirmed(db: Sql, payeeGroup: string): Promise<Facts["unconfirmed"]> {
  return (
    db
      .select({ id: payments.id, intent: payments.intent })
      .from(payments)
      // The plus keeps SQLite on the status index: unconfirmed payments are few, and a payee's may be millions.
      .where(and(IS_UNCONFIRMED, eq(sql`+${payments.payeeGroup}`, payeeGroup)))
      .orderBy(desc(payments.createdAt))
      .limit(UNCONFIRMED_COMPARED)
  );
}

/** A row can hold 100 KB of what agents and merchants wrote, and a libSQL server refuses a reply over 10 MB. */
export const ROWS_A_STATEMENT = 50;

/** In the order of `ids`, without any that are gone. */
export async function findPayments(db: Sql, ids: string[]): Promise<Payment[]> {
  const reads = [];
  for (let at = 0; at < ids.length; at += ROWS_A_STATEMENT)
    reads.push(
      db
        .select(STORED)
        .from(payments)
        .where(inArray(payments.id, ids.slice(at, at + ROWS_A_STATEMENT))),
    );
  const found = new Map((await Promise.all(reads)).flat().map((row) => [row.id, asPayment(row)]));
  return ids.flatMap((id) => found.get(id) ?? []);
}

/** The first so many that match, whole. Their ids are read first, to keep each reply small. */
export async function findFirst(db: Sql, limit: number, where: SQL | undefined, ...order: SQL[]): Promise<Payment[]> {
  const rows = await db
    .select({ id: payments.id })
    .from(payments)
    .where(where)
    .orderBy(...order)
    .limit(limit);
  return findPayments(
    db,
    rows.map(({ id }) => id),
  );
}

/** A payee's payments in the span that are a person's to decide, and still counted. */
export async function findAsked(db: Sql, payeeGroup: string, span: Span, except = ""): Promise<Facts["askedToday"]> {
  const rows = await db
    .select({
      id: payments.id,
      micros: payments.countedMicros,
      decidedAt: payments.decidedAt,
      details: payments.details,
    })
    .from(payments)
    .where(
      and(
        IS_ASKED_AND_COUNTED,
        eq(payments.payeeGroup, payeeGroup),
        between(payments.createdAt, span.startsAt, span.endsAt - 1),
      ),
    );
  return rows
    .filter(({ id }) => id !== except)
    .map(({ micros, decidedAt, details }) => ({
      micros,
      isSent: decidedAt !== null,
      quorum: quorumAskedIn((details as Payment["details"]).steps),
    }));
}
