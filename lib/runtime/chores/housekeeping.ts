import { and, inArray, isNull, lt } from "drizzle-orm";
import { DAY } from "@/lib/core/time";
import { outbox, responses, spendCounters } from "@/lib/db/schema/payments";
import type { Store } from "@/lib/ledger/store";

const RESPONSES_A_ROUND = 1000;

/** Drops what has had its time. A counter that is wanted again is rebuilt from the payments. */
export function dropExpired({ db }: Store): Promise<void> {
  return db.write(async ({ sql, now }) => {
    const expired = sql
      .select({ id: responses.paymentId })
      .from(responses)
      .where(lt(responses.expiresAt, now))
      .limit(RESPONSES_A_ROUND);
    await sql.delete(responses).where(inArray(responses.paymentId, expired));
    await sql.delete(spendCounters).where(lt(spendCounters.endsAt, now - DAY));
    await sql.delete(outbox).where(and(isNull(outbox.dueAt), lt(outbox.quietUntil, now)));
  });
}
