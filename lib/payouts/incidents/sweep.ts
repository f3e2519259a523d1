import pLimit from "p-limit";
import { leasesOn } from "@/lib/db/lease";
import { incidents } from "@/lib/db/schema/payouts";
import type { Payouts } from "@/lib/payouts/context";
import { advance } from "@/lib/payouts/lifecycle";

const BATCH = 50;
/** The sandbox allows ten requests in flight. */
const AT_ONCE = 4;

/** Advances the incidents that are due, which finishes what a crash left. Returns how many it took. */
export async function sweepPayouts(payouts: Payouts): Promise<number> {
  const { db, clock, pollMs } = payouts;
  const leases = leasesOn(incidents, "dueAt", pollMs);
  if (!(await leases.anyDue(db.read, clock.now()))) return 0;
  const claimed = await db.write((tx) => leases.claim(tx, BATCH));
  const limit = pLimit(AT_ONCE);
  await Promise.all(claimed.map(({ id }) => limit(() => advance(payouts, id))));
  return claimed.length;
}
