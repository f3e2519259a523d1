import { SECOND } from "@/lib/core/time";
import type { PaymentEngine } from "@/lib/payments/engine";
import { indexPayments } from "@/lib/payments/receipts/search-index";
import { trimOldPayments } from "@/lib/payments/state/trim";
import type { Chore } from "./background";

/** A long history is worked through over many runs, which leaves most of the time to payments. */
const LONGEST_RUN_MS = SECOND;

/** The chores that follow the ledger, so that a payment does no work for them. */
export function ledgerFollowers(engine: PaymentEngine): Chore[] {
  function forOneRun(): () => boolean {
    const endsAt = performance.now() + LONGEST_RUN_MS;
    return () => !engine.closing.aborted && performance.now() < endsAt;
  }
  return [
    { name: "search index", everyMs: 3 * SECOND, run: () => indexPayments(engine.db, forOneRun()) },
    { name: "trimming", everyMs: 10 * SECOND, run: () => trimOldPayments(engine, forOneRun()) },
  ];
}
