import { and, eq, inArray, ne, sql } from "drizzle-orm";
import type { Micros } from "@/lib/core/money/usd";
import { walletTransfers as transfers } from "@/lib/db/schema/wallet";
import type { Sql } from "@/lib/db/sql";
import { type Code, freesRequestKey } from "@/lib/ladder/codes";
import type { Payment } from "./state/payment";

/** Every page, total, alert and export takes its figures from here. A payment has at most one of paid, unresolved and stopped. */
export interface Amounts {
  /** The agent's ceiling. */
  requested: Micros;
  /** The merchant's price, once it has been read. */
  quoted?: Micros;
  /** Known to have reached the payee. */
  paid?: Micros;
  /** Counted against the limits, but not known to be paid: reserved, on its way, unconfirmed or returned. */
  unresolved?: Micros;
  /** Sent back by the bank. It is also unresolved, until the invoice is paid again or withdrawn. */
  returned?: Micros;
  /** What would have been paid, had a rule, a check or a person not refused it. */
  stopped?: Micros;
}

const NO_VERDICT: Code[] = ["cancelled", "payment_failed", "nothing_to_pay", "rail_not_configured"];

/** A request that may simply be sent again was put off, not stopped, and would otherwise count once for each try. */
const isVerdict = (code: Code): boolean => !freesRequestKey(code) && !NO_VERDICT.includes(code);

/** A price above the ceiling could never have been paid. */
const atStake = ({ requested, quoted = requested }: Amounts): Micros => Math.min(requested, quoted);

export function amountsOf({ amountMicros, countedMicros, code, details: { quote, result } }: Payment): Amounts {
  const asked = { requested: amountMicros, quoted: quote?.state === "priced" ? quote.priceMicros : undefined };
  if (code) return isVerdict(code) ? { ...asked, stopped: atStake(asked) } : asked;
  if (result?.state === "paid") return { ...asked, paid: countedMicros };
  return { ...asked, unresolved: countedMicros, returned: result?.state === "returned" ? countedMicros : undefined };
}

/** The one figure that stands for a payment wherever it is listed or announced. */
export function amountOf(payment: Payment): Micros {
  const amounts = amountsOf(payment);
  return amounts.paid ?? amounts.unresolved ?? atStake(amounts);
}

/** A refund is a transfer of its own, which the wallet's books pair with a payment. The payment stays paid. */
export const IS_REFUND = and(eq(sql`+${transfers.kind}`, "refund"), ne(transfers.state, "undone"));

/** What merchants have sent back for these payments, by payment. */
export async function readRefunded(db: Sql, ids: string[]): Promise<Map<string | null, Micros>> {
  const rows = await db
    .select({ id: transfers.paymentId, micros: sql<number>`sum(${transfers.micros})` })
    .from(transfers)
    .where(and(inArray(transfers.paymentId, ids), IS_REFUND))
    .groupBy(transfers.paymentId);
  return new Map(rows.map(({ id, micros }) => [id, micros]));
}
