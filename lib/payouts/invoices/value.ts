import { centsToMicros, exchange, type Money } from "@/lib/core/money/currency";
import type { Micros } from "@/lib/core/money/usd";
import type { Bank } from "@/lib/payouts/bank";
import type { Incident } from "@/lib/payouts/incidents/facts";

export async function valueInMicros(bank: Bank, amount: Money): Promise<Micros> {
  const dollars = amount.currency === "USD" ? amount : exchange(amount, "USD", await bank.rate(amount.currency, "USD"));
  return centsToMicros(Math.max(1, dollars.minor));
}

/** So much of the invoice's currency in dollars, to the cent, at the rate that the ladder checked. */
export function valueAtInvoiceRate({ valueMicros, amountMinor }: Incident, minor: number): Micros {
  return centsToMicros(Math.round((valueMicros / centsToMicros(1) / amountMinor) * minor));
}
