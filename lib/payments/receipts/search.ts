import { DAY, MINUTE } from "@/lib/core/time";
import { type Page, pageOf, readPage } from "@/lib/db/paging";
import { payments } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import { isAgent } from "@/lib/identity/agent-match";
import { type Payment } from "@/lib/payments/state/payment";
import { parsePayee } from "@/lib/screening/payee";
import { and, asc, desc, eq, gt, lt, or, type SQL, sql } from "drizzle-orm";
import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { type Audience, receiptOf } from "./receipt";
import { type Receipt, STATUSES } from "./schema";
import { candidatesFor } from "./search-index";
import { fold, readSearched, type Searched, wordsOf } from "./search-text";
import { findPayments } from "@/lib/payments/state/rows";

export const MAX_PAGE = 200;
const DEFAULT_PAGE = 50;

/** A text search reads this many candidates at a go, so that one that matches little cannot hold up the server. */
const SEARCH_STRIDE = 500;
const SEARCH_STRIDES_A_PAGE = 100;
/** Where the other filters leave no more payments than this, reading them all beats asking the index. */
const FEW = 1000;
/** Payments arrive in the order of their times, but for the difference between instances' clocks. */
const CLOCK_SKEW_MS = MINUTE;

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
  payee: z.string().max(200).optional().describe("A domain, which also finds its subdomains, a wallet or a name."),
  q: z
    .string()
    .trim()
    .max(200)
    .optional()
    .describe(
      "Words, or parts of words, in the id, agent, payee, purpose, task, category, amount, tags, references or transaction.",
    ),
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

/** "CloudHost" is a name, and so is any other text that no payment could have as its payee. `localhost` may be a host. */
async function isName(db: Sql, text: string): Promise<boolean> {
  const parsed = parsePayee(text, "any");
  if ("problem" in parsed) return true;
  if (parsed.payee.kind === "wallet" || parsed.payee.id.includes(".")) return false;
  return (await db.select({ seq: payments.seq }).from(payments).where(toPayee(text)).limit(1)).length === 0;
}

interface Wanted {
  words: string[];
  matches(payment: Searched): boolean;
}

function wantedBy(query: string, payeeName: string): Wanted {
  const words = wordsOf(`${query} ${payeeName}`);
  const name = fold(payeeName.trim());
  const isNamed = (payment: Searched): boolean =>
    payment.payeeName === name || fold(payment.payeeGroup).startsWith(`${name}.`);
  return {
    words,
    matches: (payment) => words.every((word) => payment.text.includes(word)) && (!name || isNamed(payment)),
  };
}

type Place = Pick<Payment, "createdAt" | "seq">;

/** One bound on each side: given two, SQLite may seek by the looser one and read its way to the other. */
interface Range {
  from?: Place;
  before?: Place;
}

export const cursorOf = ({ createdAt, seq }: Place): string => `${createdAt}-${seq}`;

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

/** The numbers of arrival between which a span of time lies. */
async function arrivalsIn(db: Sql, { from, to }: ReceiptFilter): Promise<{ after: number; before: number }> {
  const { seq, createdAt } = payments;
  const nearest = (where: SQL, order: SQL) =>
    db.select({ seq }).from(payments).where(where).orderBy(order).limit(1).get();
  const [earlier, later] = await Promise.all([
    from === undefined ? undefined : nearest(lt(createdAt, from - CLOCK_SKEW_MS), desc(createdAt)),
    to === undefined ? undefined : nearest(gt(createdAt, to + CLOCK_SKEW_MS), asc(createdAt)),
  ]);
  return { after: earlier?.seq ?? 0, before: later?.seq ?? Number.MAX_SAFE_INTEGER };
}

/** All that pass the filters, the latest first, if they are few. */
async function fewThatPass(db: Sql, where: SQL | undefined): Promise<number[] | undefined> {
  const rows =
    where &&
    (await db
      .select({ seq: payments.seq })
      .from(payments)
      .where(where)
      .limit(FEW + 1));
  return rows && rows.length <= FEW ? rows.map(({ seq }) => seq).sort((a, b) => b - a) : undefined;
}

/** Goes by the order of arrival, which is the index's. */
async function searchText(
  db: Sql,
  where: SQL | undefined,
  filter: ReceiptFilter,
  wanted: Wanted,
): Promise<Page<Payment>> {
  const { limit = DEFAULT_PAGE, cursor } = filter;
  const [few, span] = await Promise.all([fewThatPass(db, where), arrivalsIn(db, filter)]);
  // Inside a function, the filters cannot draw SQLite away from the candidates to an index of their own.
  const passes = where && sql`coalesce(${where}, 0)`;
  const found: Searched[] = [];
  let before = Math.min(span.before, cursor ? placeOf(cursor).seq : Infinity);
  let hasEnded = false;
  for (let stride = 0; stride < SEARCH_STRIDES_A_PAGE && !hasEnded && found.length <= limit; stride++) {
    if (stride > 0) await nextTurn();
    const count = stride === 0 ? limit + 1 : SEARCH_STRIDE;
    const seqs =
      few?.filter((seq) => seq < before).slice(0, count) ?? (await candidatesFor(db, wanted.words, before, count));
    const isCandidate = sql`${payments.seq} in (select value from json_each(${JSON.stringify(seqs)}))`;
    if (seqs.length > 0) found.push(...(await readSearched(db, and(isCandidate, passes))).filter(wanted.matches));
    before = seqs.at(-1) ?? 0;
    hasEnded = seqs.length < count || before <= span.after;
  }
  const { items, nextCursor } = pageOf(found, limit, cursorOf);
  const ids = items.map(({ id }) => id);
  return {
    items: await findPayments(db, ids),
    nextCursor: nextCursor ?? (hasEnded ? null : cursorOf({ createdAt: 0, seq: before })),
  };
}

/** Newest first. A text search may return a short page that is not the last. */
export async function listPayments(db: Sql, filter: ReceiptFilter): Promise<Page<Payment>> {
  const { limit = DEFAULT_PAGE, status, agent, q = "" } = filter;
  const name = filter.payee && (await isName(db, filter.payee)) ? filter.payee : "";
  const payee = name ? undefined : filter.payee;
  // A plus keeps SQLite off an index. Nearly all payments are approved, so any other filter narrows them better.
  const byStatus = status !== undefined && (status !== "approved" || !(payee || agent));
  const where = and(
    status && eq(byStatus ? sql`${payments.status}` : sql`+${payments.status}`, status),
    agent ? isAgent(payee || byStatus ? sql`+${payments.agentId}` : sql`${payments.agentId}`, agent) : undefined,
    payee ? toPayee(payee) : undefined,
  );
  if (!q && !name) return readPayments(db, and(where, within(rangeOf(filter))), limit);
  const inSpan = and(where, within(rangeOf({ ...filter, cursor: undefined })));
  const exact = q.startsWith("pi_") && !name ? await readPayments(db, and(inSpan, eq(payments.id, q)), 1) : undefined;
  return exact?.items.length ? exact : searchText(db, inSpan, filter, wantedBy(q, name));
}

export async function listReceipts(
  db: Sql,
  filter: ReceiptFilter,
  audience: Audience,
): Promise<{ receipts: Receipt[]; nextCursor: string | null }> {
  const { items, nextCursor } = await listPayments(db, filter);
  return { receipts: items.map((payment) => receiptOf(payment, audience)), nextCursor };
}
