import { DAY } from "@/lib/core/time";
import { type Page, readPage } from "@/lib/db/paging";
import { payments } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import { isAgent } from "@/lib/identity/agent-match";
import { type Payment } from "@/lib/payments/state/payment";
import { parsePayee } from "@/lib/screening/payee";
import { and, desc, eq, or, type SQL, sql } from "drizzle-orm";
import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { type Audience, receiptOf } from "./receipt";
import { type Receipt, STATUSES } from "./schema";
import { findPayments } from "@/lib/payments/state/rows";

export const MAX_PAGE = 200;

/** A text search reads this many payments at a go, so that one that matches little cannot hold up the server. */
const SEARCH_STRIDE = 2000;
const SEARCH_STRIDES_A_PAGE = 25;

function moment(dayEdgeMs: number): z.ZodType<number, string> {
  const date = z.iso.date().transform((day) => Date.parse(day) + dayEdgeMs);
  const time = z.iso.datetime({ offset: true }).transform((text) => Date.parse(text));
  return z.union([date, time], "must be a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z");
}

export const receiptFilterShape = {
  limit: z.coerce.number().int().min(1).max(MAX_PAGE).optional(),
  cursor: z
    .string()
    .regex(/^\d{1,15}-\d{1,15}$/, "must be the nextCursor of an earlier page")
    .optional(),
  status: z.enum(STATUSES).optional(),
  agent: z.string().max(100).optional(),
  payee: z.string().max(200).optional().describe("A domain also finds its subdomains."),
  q: z.string().trim().max(200).optional().describe("Text in the id, payee, purpose, task, category or reference."),
  from: moment(0).optional(),
  to: moment(DAY).optional().describe("A date is included whole, in UTC; a time is excluded."),
};

export type ReceiptFilter = z.output<z.ZodObject<typeof receiptFilterShape>>;

function toPayee(text: string): SQL | undefined {
  const parsed = parsePayee(text, "any");
  if ("problem" in parsed) return sql`0`;
  const { id, group } = parsed.payee;
  const isSubdomain = sql`substr(${payments.payee}, ${-id.length - 1}) = ${`.${id}`}`;
  return and(eq(payments.payeeGroup, group), id === group ? undefined : or(eq(payments.payee, id), isSubdomain));
}

const SEARCHED_FIELDS = ["payeeName", "purpose", "agentTask", "category", "requestKey", "invoice.reference"];

function mentions(text: string): SQL {
  const pattern = `%${text.replace(/[\\%_]/g, "\\$&")}%`;
  const fields = SEARCHED_FIELDS.map((field) => sql`${payments.intent} ->> ${`$.${field}`}`);
  const tests = [payments.id, payments.payee, payments.agentId, ...fields].map(
    (field) => sql`${field} like ${pattern} escape '\\'`,
  );
  return sql`(${sql.join(tests, sql` or `)})`;
}

type Place = Pick<Payment, "createdAt" | "seq">;

/** One bound on each side: given two, SQLite may seek by the looser one and read its way to the other. */
interface Range {
  from?: Place;
  before?: Place;
}

const cursorOf = ({ createdAt, seq }: Place): string => `${createdAt}-${seq}`;

function placeOf(cursor: string): Place {
  const [createdAt = 0, seq = 0] = cursor.split("-").map(Number);
  return { createdAt, seq };
}

function rangeOf({ from, to, cursor }: ReceiptFilter): Range {
  const startOf = (createdAt: number | undefined): Place | undefined =>
    createdAt === undefined ? undefined : { createdAt, seq: 0 };
  const reached = cursor ? placeOf(cursor) : undefined;
  return { from: startOf(from), before: reached && reached.createdAt < (to ?? Infinity) ? reached : startOf(to) };
}

function within({ from, before }: Range): SQL | undefined {
  const place = sql`(${payments.createdAt}, ${payments.seq})`;
  return and(
    from && sql`${place} >= (${from.createdAt}, ${from.seq})`,
    before && sql`${place} < (${before.createdAt}, ${before.seq})`,
  );
}

const NEWEST_FIRST = [desc(payments.createdAt), desc(payments.seq)];

async function readPayments(db: Sql, where: SQL | undefined, limit: number): Promise<Page<Payment>> {
  const { id, createdAt, seq } = payments;
  const keyset = { by: [createdAt, seq], cursorOf, descending: true, where, limit };
  const { items, nextCursor } = await readPage(db.select({ id, createdAt, seq }).from(payments), keyset);
  return {
    items: await findPayments(
      db,
      items.map((item) => item.id),
    ),
    nextCursor,
  };
}

async function searchText(
  db: Sql,
  where: SQL | undefined,
  range: Range,
  text: string,
  limit: number,
): Promise<Page<Payment>> {
  const exact = await readPayments(db, and(where, within(range), eq(payments.id, text)), 1);
  if (exact.items.length > 0) return exact;
  const items: Payment[] = [];
  let { before } = range;
  for (let stride = 1; ; stride++) {
    const [edge] = await db
      .select({ createdAt: payments.createdAt, seq: payments.seq })
      .from(payments)
      .where(and(where, within({ from: range.from, before })))
      .orderBy(...NEWEST_FIRST)
      .limit(1)
      .offset(SEARCH_STRIDE);
    const page = await readPayments(
      db,
      and(where, within({ from: edge ?? range.from, before }), mentions(text)),
      limit - items.length,
    );
    items.push(...page.items);
    const nextCursor = page.nextCursor ?? (edge ? cursorOf(edge) : null);
    if (nextCursor === null || items.length === limit || stride === SEARCH_STRIDES_A_PAGE) return { items, nextCursor };
    before = placeOf(nextCursor);
    await nextTurn();
  }
}

/** Newest first. A text search may return a short page that is not the last. */
export function listPayments(db: Sql, filter: ReceiptFilter): Promise<Page<Payment>> {
  const { limit = 50, status, agent, payee, q } = filter;
  // A plus keeps SQLite off an index. Nearly all payments are approved, so any other filter narrows them better.
  const byStatus = status !== undefined && (status !== "approved" || !(payee || agent));
  const where = and(
    status && eq(byStatus ? sql`${payments.status}` : sql`+${payments.status}`, status),
    agent ? isAgent(payee || byStatus ? sql`+${payments.agentId}` : sql`${payments.agentId}`, agent) : undefined,
    payee ? toPayee(payee) : undefined,
  );
  const range = rangeOf(filter);
  return q ? searchText(db, where, range, q, limit) : readPayments(db, and(where, within(range)), limit);
}

export async function listReceipts(
  db: Sql,
  filter: ReceiptFilter,
  audience: Audience,
): Promise<{ receipts: Receipt[]; nextCursor: string | null }> {
  const { items, nextCursor } = await listPayments(db, filter);
  return { receipts: items.map((payment) => receiptOf(payment, audience)), nextCursor };
}
