import { inArray, lte } from "drizzle-orm";
import pLimit from "p-limit";
import { incidents } from "@/lib/db/schema/payouts";
import { reassess } from "@/lib/payouts/decide/assessment";
import type { Payouts } from "@/lib/payouts/context";
import { recoverIncident } from "./refresh";
import { leaveToSweep } from "@/lib/payouts/orders/sending";

const BATCH = 50;
/** The sandbox allows ten requests in flight. */
const AT_ONCE = 4;

/** Brings one incident up to date, whatever goes wrong on the way. */
export async function sweepIncident(payouts: Payouts, id: string): Promise<void> {
  let swept = false;
  try {
    await recoverIncident(payouts, id);
    swept = true;
  } catch (error) {
    leaveToSweep(payouts, id)(error);
  }
  await reassess(payouts, id, { swept }).catch(leaveToSweep(payouts, id));
}

/** Reads the incidents that are due and finishes what a crash left. It decides nothing. Returns how many it took. */
export async function sweepPayouts(payouts: Payouts): Promise<number> {
  const { db, clock } = payouts;
  const dueBy = (sql: typeof db.read, now: number) =>
    sql
      .select({ id: incidents.id })
      .from(incidents)
      .where(lte(incidents.dueAt, now))
      .orderBy(incidents.dueAt)
      .limit(BATCH);
  if ((await dueBy(db.read, clock.now())).length === 0) return 0;

  const claimed = await db.write((tx) =>
    tx.sql
      .update(incidents)
      .set({ dueAt: tx.now + payouts.pollMs })
      .where(inArray(incidents.id, dueBy(tx.sql, tx.now)))
      .returning({ id: incidents.id }),
  );
  const limit = pLimit(AT_ONCE);
  await Promise.all(claimed.map(({ id }) => limit(() => sweepIncident(payouts, id))));
  return claimed.length;
}
