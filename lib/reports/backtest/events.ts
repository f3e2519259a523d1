import { and, eq, gt, lte, sql } from "drizzle-orm";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { payments, sealedPayments } from "@/lib/db/schema/payments";
import { mandates } from "@/lib/db/schema/policy";
import { prepared } from "@/lib/db/prepared";
import type { Sql } from "@/lib/db/sql";
import type { Mandate } from "@/lib/ladder/limits";
import { type StoredEvent, subjectOf } from "@/lib/ledger/chain";
import { latestEvents } from "@/lib/ledger/ledger";
import { asPayment, type Payment } from "@/lib/payments/state/payment";
import { PAYMENT_SUBJECT, TRIMMED } from "@/lib/payments/state/subjects";

/** Small, because live payments wait while a page is read and judged. */
const PAGE_EVENTS = 64;

export type BacktestEvent = Pick<StoredEvent, "seq" | "at" | "type" | "actor" | "subject" | "data">;

/** A payment as it stands today, and the last event that has touched it so far. */
export interface Recorded {
  payment: Payment;
  lastSeq: number;
  mandate?: Mandate;
}

export interface EventPage {
  events: BacktestEvent[];
  /** The payments that the events are about, by id. */
  payments: Map<string, Recorded>;
}

const selectEvents = prepared((db) => {
  const { seq, at, type, actor, subject, data } = ledgerEvents;
  return db
    .select({ seq, at, type, actor, subject, data })
    .from(ledgerEvents)
    .where(and(gt(seq, sql.placeholder("after")), lte(seq, sql.placeholder("until"))))
    .orderBy(seq)
    .limit(PAGE_EVENTS);
});

const selectPayments = prepared((db) =>
  db
    .select({
      row: payments,
      mandate: mandates,
      lastSeq: sql<number>`(select max(later.seq) from ${ledgerEvents} as later where later.subject = ${PAYMENT_SUBJECT} || ${payments.id} and later.type <> ${TRIMMED})`,
    })
    .from(payments)
    .leftJoin(mandates, eq(mandates.id, payments.mandateId))
    .where(sql`${payments.id} in (select value from json_each(${sql.placeholder("ids")}))`),
);

export function paymentIdOf({ type, subject }: BacktestEvent): string | undefined {
  return type !== TRIMMED && subject?.startsWith(PAYMENT_SUBJECT) ? subject.slice(PAYMENT_SUBJECT.length) : undefined;
}

/** History begins after the demo's last reset, which emptied the payments and left the ledger. */
export async function firstEventSeq(db: Sql): Promise<number> {
  const [last] = await latestEvents(db, eq(ledgerEvents.subject, subjectOf(sealedPayments, "*")));
  return last?.seq ?? 0;
}

export async function readEvents(db: Sql, after: number, until: number): Promise<EventPage> {
  const events = await selectEvents(db).all({ after, until });
  const ids = [...new Set(events.flatMap((event) => paymentIdOf(event) ?? []))];
  const rows = ids.length > 0 ? await selectPayments(db).all({ ids: JSON.stringify(ids) }) : [];
  const recorded = rows.map(({ row, mandate, lastSeq }): Recorded => ({
    payment: asPayment(row),
    mandate: mandate ?? undefined,
    lastSeq,
  }));
  return { events, payments: new Map(recorded.map((entry) => [entry.payment.id, entry])) };
}
