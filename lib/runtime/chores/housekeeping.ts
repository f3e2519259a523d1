import { DAY } from "@/lib/core/time";
import { alertQuiet, outbox } from "@/lib/db/schema/alerts";
import { payments, spendCounters } from "@/lib/db/schema/payments";
import type { PaymentEngine } from "@/lib/payments/engine";
import { and, isNotNull, isNull, lt, or } from "drizzle-orm";

/** Drops what has had its time. A counter that is wanted again is rebuilt from the payments. */
export async function dropExpired({ db, clock, bodies, calls }: PaymentEngine): Promise<void> {
  await db.write(async (tx) => {
    await tx.sql.delete(spendCounters).where(lt(spendCounters.endsAt, tx.now - DAY));
    await tx.sql.delete(outbox).where(and(isNull(outbox.dueAt), lt(outbox.quietUntil, tx.now)));
    await tx.sql.delete(alertQuiet).where(lt(alertQuiet.until, tx.now));
    await calls.dropAbandoned(tx);
  });
  const isUnderWay = or(isNotNull(payments.dueAt), isNotNull(payments.waitsOn));
  const stillToSend = db.read
    .select({ sha256: payments.contentSha256 })
    .from(payments)
    .where(and(isUnderWay, isNotNull(payments.contentSha256)));
  await bodies.prune(clock.now(), stillToSend);
}
