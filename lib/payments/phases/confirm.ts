import { and, eq, gte, inArray, ne, sql } from "drizzle-orm";
import { DAY, HOUR, MINUTE } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import { backoff, rest } from "@/lib/payments/state/commit";
import { type Firewall, railFor } from "@/lib/payments/engine";
import type { Payment, Sending } from "@/lib/payments/state/payment";
import type { LookupContext, RailOutcome } from "@/lib/payments/rail";
import { FIRST_LOOKUP_MS, isNews } from "./settle";
import { settle } from "./send";

const LOOK_FOR_MS = 7 * DAY;
const RIVALS_FROM_MS = 30 * MINUTE;
const MAX_RIVALS = 500;

async function rivalsOf(
  { db }: Firewall,
  { id, payeeGroup, intent }: Payment,
  sent: Sending,
): Promise<LookupContext["rivals"]> {
  const rows = await db.read
    .select({ txHash: sql<string | null>`${payments.story} ->> '$.result.txHash'` })
    .from(payments)
    .where(
      and(
        eq(payments.payeeGroup, payeeGroup),
        // An approval can keep a payment waiting long after it was created.
        gte(payments.createdAt, sent.firstSentAt - DAY),
        inArray(sql`+${payments.status}`, ["approved", "paying", "payment_unknown"]),
        sql`${payments.story} ->> '$.sending.lastSentAt' >= ${sent.firstSentAt - RIVALS_FROM_MS}`,
        sql`${payments.intent} ->> '$.url' = ${intent.url ?? ""}`,
        ne(payments.id, id),
      ),
    )
    .limit(MAX_RIVALS);
  const rivals = rows.map(({ txHash }) => ({ txHash: txHash ?? undefined }));
  // Past the limit some are unseen. One rival without a hash tells the rail that a charge could be anyone's.
  return rows.length < MAX_RIVALS ? rivals : [...rivals, {}];
}

async function lookUp(firewall: Firewall, payment: Payment, sent: Sending): Promise<RailOutcome | undefined> {
  const context = {
    firstSentAt: sent.firstSentAt,
    evidence: payment.story.result ?? {},
    rivals: await rivalsOf(firewall, payment, sent),
  };
  return railFor(firewall, payment.kind)
    ?.lookup(sent.prepared, context)
    .catch(() => undefined);
}

/** Asks the rail, read-only and ever less often. It goes on after "not paid" from the owner, since late proof is booked. */
export async function runConfirm(firewall: Firewall, payment: Payment): Promise<Payment> {
  const sent = payment.story.sending;
  if (!sent) return rest(firewall, payment, null);
  const outcome = await lookUp(firewall, payment, sent);
  const proves = outcome && outcome.state !== "unknown" && outcome.state !== "held";
  const saysMore = outcome?.userMessage !== undefined && outcome.userMessage !== payment.story.result?.userMessage;
  if ((proves || saysMore) && isNews(payment, outcome)) return settle(firewall, payment, outcome);
  const now = firewall.clock.now();
  const waited = now - sent.lastSentAt;
  return rest(firewall, payment, proves || waited > LOOK_FOR_MS ? null : now + backoff(waited, FIRST_LOOKUP_MS, HOUR));
}
