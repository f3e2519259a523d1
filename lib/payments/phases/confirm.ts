import { and, eq, gte, inArray, ne, sql } from "drizzle-orm";
import { backoff } from "@/lib/core/retry";
import { DAY, HOUR, MINUTE, SECOND } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import { type PaymentEngine, railFor } from "@/lib/payments/engine";
import type { LookupContext, RailOutcome } from "@/lib/payments/rail";
import type { Payment, Sending } from "@/lib/payments/state/payment";
import { isNews } from "./settle";

export const FIRST_LOOKUP_MS = SECOND;
const LOOK_FOR_MS = 7 * DAY;
const OTHERS_FROM_MS = 30 * MINUTE;
const MAX_OTHERS = 500;

async function otherPaymentsOf(
  { db }: PaymentEngine,
  { id, payeeGroup, intent }: Payment,
  sent: Sending,
): Promise<LookupContext["otherPayments"]> {
  const rows = await db.read
    .select({ txHash: payments.txHash })
    .from(payments)
    .where(
      and(
        eq(payments.payeeGroup, payeeGroup),
        // An approval can keep a payment waiting long after it was created.
        gte(payments.createdAt, sent.firstSentAt - DAY),
        inArray(sql`+${payments.status}`, ["approved", "paying", "payment_unknown"]),
        gte(payments.lastSentAt, sent.firstSentAt - OTHERS_FROM_MS),
        eq(payments.url, intent.url ?? ""),
        ne(payments.id, id),
      ),
    )
    .limit(MAX_OTHERS);
  const otherPayments = rows.map(({ txHash }) => ({ txHash: txHash ?? undefined }));
  // Past the limit some are unseen. One without a hash tells the rail that a charge could be anyone's.
  return rows.length < MAX_OTHERS ? otherPayments : [...otherPayments, {}];
}

export async function lookUp(engine: PaymentEngine, payment: Payment, sent: Sending): Promise<RailOutcome | undefined> {
  const context = {
    firstSentAt: sent.firstSentAt,
    evidence: payment.details.result ?? {},
    // A signature is known on its chain by its own mark, and a busy payee has many payments to read through.
    otherPayments: sent.prepared.onChain ? [] : await otherPaymentsOf(engine, payment, sent),
  };
  return railFor(engine, payment.kind)
    ?.lookup(sent.prepared, context)
    .catch(() => undefined);
}

/** Asks the rail, read-only. Without news, says when to ask again: ever less often, and never after a week. */
export async function askRail(
  engine: PaymentEngine,
  payment: Payment,
): Promise<RailOutcome | { askAgainAt: number | null }> {
  const { sending: sent, result } = payment.details;
  if (!sent) return { askAgainAt: null };
  const outcome = await lookUp(engine, payment, sent);
  const proves = outcome && outcome.state !== "unknown" && outcome.state !== "held";
  const saysMore = outcome?.userMessage !== undefined && outcome.userMessage !== result?.userMessage;
  if ((proves || saysMore) && isNews(payment, outcome)) return outcome;

  const now = engine.clock.now();
  const waited = now - sent.lastSentAt;
  return {
    askAgainAt: proves || waited > LOOK_FOR_MS ? null : now + backoff({ waitedMs: waited }, FIRST_LOOKUP_MS, HOUR),
  };
}
