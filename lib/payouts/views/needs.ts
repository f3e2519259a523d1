import { and, asc, eq, inArray, isNull, or } from "drizzle-orm";
import { QueryBuilder } from "drizzle-orm/sqlite-core";
import { formatMoney } from "@/lib/core/money/currency";
import { payments } from "@/lib/db/schema/payments";
import { supplierMessages } from "@/lib/db/schema/payout-agent";
import { incidents } from "@/lib/db/schema/payouts";
import type { Sql } from "@/lib/db/sql";
import type { Payment } from "@/lib/payments/state/payment";
import { findFirst } from "@/lib/payments/state/rows";
import { ACTION_LABELS, reasonFor, type Summary } from "@/lib/payouts/decide/recommendation";
import { amountOf, type Incident } from "@/lib/payouts/incidents/facts";
import { describeAmount } from "@/lib/payouts/invoices/invoices";

/** One thing about an invoice that waits for a person. Its text may be a supplier's or an agent's. */
export interface PayoutNeed {
  /** An `approval` is a payment that the ladder holds, so a list of waiting payments has it too. */
  kind: "approval" | "decision" | "mail";
  /** The payment's for an approval, and otherwise the incident's. */
  id: string;
  /** The page on which it is answered. */
  href: string;
  since: number;
  supplierName: string;
  reference: string;
  amount: string;
  why: string;
}

const withUnreadMail = new QueryBuilder()
  .select({ id: supplierMessages.incidentId })
  .from(supplierMessages)
  .where(isNull(supplierMessages.reading));

export const NEEDS_A_PERSON = or(eq(incidents.needsOwner, true), inArray(incidents.id, withUnreadMail));

const AWAITS_APPROVAL = and(eq(payments.status, "pending_human"), eq(payments.kind, "invoice"));

function needOfIncident(incident: Incident): PayoutNeed {
  const { id, createdAt: since, supplierName, reference, needsOwner, escalation } = incident;
  const summary = incident.summary as Summary | null;
  const about = { id, since, supplierName, reference, amount: formatMoney(amountOf(incident)) };
  if (!needsOwner || !summary)
    return { ...about, kind: "mail", href: `/payouts/${id}#inbox`, why: "A supplier's message is unread." };
  // Whoever reads this is the person that it was handed to, and needs the reason instead.
  const reason = summary.recommended === "escalate" ? reasonFor(summary, escalation) : undefined;
  return { ...about, kind: "decision", href: `/payouts/${id}`, why: reason ?? ACTION_LABELS[summary.recommended] };
}

function needOfPayment({ id, createdAt: since, intent }: Payment): PayoutNeed {
  const about = { supplierName: intent.payeeName, reference: intent.invoice?.reference ?? "" };
  const amount = intent.invoice ? describeAmount(intent.invoice) : "";
  return { ...about, kind: "approval", id, href: `/r/${id}`, since, amount, why: "It waits for approval." };
}

export function countNeedingOwner(sql: Sql): Promise<number> {
  return sql.$count(incidents, NEEDS_A_PERSON);
}

/** Oldest first, so that a new one moves no button. `total` counts those past the limit too. */
export async function readPayoutNeeds(sql: Sql, limit: number): Promise<{ needs: PayoutNeed[]; total: number }> {
  const [held, approvals, heldCount, waitingCount] = await Promise.all([
    sql.select().from(incidents).where(NEEDS_A_PERSON).orderBy(incidents.seq).limit(limit),
    findFirst(sql, limit, AWAITS_APPROVAL, asc(payments.createdAt)),
    countNeedingOwner(sql),
    sql.$count(payments, AWAITS_APPROVAL),
  ]);
  const needs = [...held.map(needOfIncident), ...approvals.map(needOfPayment)];
  return { needs: needs.sort((a, b) => a.since - b.since).slice(0, limit), total: heldCount + waitingCount };
}
