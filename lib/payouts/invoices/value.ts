import { eq, inArray } from "drizzle-orm";
import { centsToMicros, exchange, type Money } from "@/lib/core/money/currency";
import type { Micros } from "@/lib/core/money/usd";
import { attempts, incidents } from "@/lib/db/schema/payouts";
import type { Sql } from "@/lib/db/sql";
import type { Bank } from "@/lib/payouts/bank";
import type { Attempt, Incident } from "@/lib/payouts/incidents/facts";

export async function valueInMicros(bank: Bank, amount: Money): Promise<Micros> {
  const dollars = amount.currency === "USD" ? amount : exchange(amount, "USD", await bank.rate(amount.currency, "USD"));
  return centsToMicros(Math.max(1, dollars.minor));
}

/** So much of the invoice's currency in dollars, to the cent, at the rate that the ladder checked. */
export function valueAtInvoiceRate({ valueMicros, amountMinor }: Incident, minor: number): Micros {
  return centsToMicros(Math.round((valueMicros / centsToMicros(1) / amountMinor) * minor));
}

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
