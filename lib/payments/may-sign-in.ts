import { and, eq, gte, inArray, isNotNull, sql } from "drizzle-orm";
import { DAY } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import { payeeOf } from "@/lib/screening/payee";
import type { PaymentEngine } from "./engine";

const CUSTOMER_FOR_MS = 90 * DAY;

/**
 * A sign-in opens whatever the wallet has at a site, so an agent gets one only where the owner lists the payee, or
 * where it has bought something itself.
 */
export async function maySignIn({ db, rules, clock }: PaymentEngine, agentId: string, host: string): Promise<boolean> {
  const payee = payeeOf(host);
  if ((await rules.read(db.read)).known.entryFor(payee)) return true;
  const bought = and(
    eq(payments.payeeGroup, payee.group),
    gte(payments.createdAt, clock.now() - CUSTOMER_FOR_MS),
    inArray(sql`+${payments.status}`, ["approved", "payment_unknown"]),
    eq(sql`+${payments.agentId} collate nocase`, agentId),
    isNotNull(payments.lastSentAt),
  );
  return (await db.read.select({ id: payments.id }).from(payments).where(bought).limit(1)).length > 0;
}
