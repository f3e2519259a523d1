import { asc, count, desc, eq, or } from "drizzle-orm";
import { payments } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import { codesOf, type Payment } from "@/lib/payments/state/payment";
import { countNeedingOwner, type PayoutNeed, readPayoutNeeds } from "@/lib/payouts/views/needs";
import { type AgentStanding, listStandings } from "@/lib/safety/agent-standing";
import { findFirst, IS_UNCONFIRMED } from "@/lib/payments/state/rows";

const APPROVALS_READ = 200;
const UNCONFIRMED_SHOWN = 10;
const PAYOUTS_SHOWN = 25;
export const MOST_COUNTED = 100;

export interface NeedsYou {
  /** Payments that wait for the same payee and reason are one group. Oldest first, so a new one moves no button. */
  approvals: [Payment, ...Payment[]][];
  moreApprovals: boolean;
  unconfirmed: Payment[];
  moreUnconfirmed: boolean;
  pausedAgents: AgentStanding[];
  /** Decisions and unread mail. An invoice that waits for approval is among the approvals. */
  payouts: PayoutNeed[];
  morePayouts: boolean;
}

const IS_WAITING = eq(payments.status, "pending_human");

export async function readNeedsYou(db: Sql): Promise<NeedsYou> {
  const [waiting, unconfirmed, pausedAgents, payouts] = await Promise.all([
    findFirst(db, APPROVALS_READ + 1, IS_WAITING, asc(payments.createdAt), asc(payments.seq)),
    findFirst(db, UNCONFIRMED_SHOWN + 1, IS_UNCONFIRMED, desc(payments.createdAt), desc(payments.seq)),
    listStandings(db, { pausedOnly: true }),
    readPayoutNeeds(db, PAYOUTS_SHOWN),
  ]);
  const groups = new Map<string, [Payment, ...Payment[]]>();
  for (const payment of waiting.slice(0, APPROVALS_READ)) {
    // Whether an invoice is a repeat is a question about it alone, with its own evidence.
    const standsAlone = codesOf(payment).includes("similar_invoice");
    const key = standsAlone ? payment.id : `${payment.payee} ${payment.details.asking?.reason}`;
    if (groups.has(key)) groups.get(key)?.push(payment);
    else groups.set(key, [payment]);
  }
  return {
    approvals: [...groups.values()],
    moreApprovals: waiting.length > APPROVALS_READ,
    unconfirmed: unconfirmed.slice(0, UNCONFIRMED_SHOWN),
    moreUnconfirmed: unconfirmed.length > UNCONFIRMED_SHOWN,
    pausedAgents,
    payouts: payouts.needs.filter(({ kind }) => kind !== "approval"),
    morePayouts: payouts.total > payouts.needs.length,
  };
}

/** For the navigation, on every page. It stops counting at `MOST_COUNTED`. */
export async function countNeedsYou(db: Sql): Promise<number> {
  const waiting = db
    .select({ seq: payments.seq })
    .from(payments)
    .where(or(IS_WAITING, IS_UNCONFIRMED))
    .limit(MOST_COUNTED)
    .as("waiting");
  const [row, paused, payouts] = await Promise.all([
    db.select({ payments: count() }).from(waiting).get(),
    listStandings(db, { pausedOnly: true }),
    countNeedingOwner(db),
  ]);
  return Math.min(MOST_COUNTED, (row?.payments ?? 0) + paused.length + payouts);
}
