import { eq, inArray } from "drizzle-orm";
import type { Micros } from "@/lib/core/money/usd";
import { attempts, incidents } from "@/lib/db/schema/payouts";
import type { Sql } from "@/lib/db/sql";
import type { Attempt, Incident } from "@/lib/payouts/incidents/facts";
import { valueAtInvoiceRate } from "@/lib/payouts/invoices/value";

/** The bank's fee, at the invoice's own rate. Until the bank confirms the transfer, it is only an estimate and counts as none. */
export function feeOf(incident: Incident, attempt: Attempt | undefined): Micros {
  return attempt?.transferId ? valueAtInvoiceRate(incident, attempt.feeMinor) : 0;
}

/** What the bank charged for all the transfers of each of these payments that has had one. */
export async function readFeesByPayment(db: Sql, paymentIds: string[]): Promise<Map<string, Micros>> {
  const rows = await db
    .select({ incident: incidents, attempt: attempts })
    .from(incidents)
    .innerJoin(attempts, eq(attempts.incidentId, incidents.id))
    .where(inArray(incidents.paymentId, paymentIds));
  const fees = new Map<string, Micros>();
  for (const { incident, attempt } of rows)
    fees.set(incident.paymentId, (fees.get(incident.paymentId) ?? 0) + feeOf(incident, attempt));
  return fees;
}
