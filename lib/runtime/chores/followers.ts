import { SECOND } from "@/lib/core/time";
import type { PaymentEngine } from "@/lib/payments/engine";
import { indexPayments } from "@/lib/payments/receipts/search-index";
import type { Chore } from "./background";

/** A long history is worked through over many runs, so that `GET /api/tick` still answers in time. */
const LONGEST_RUN_MS = 5 * SECOND;

/** The chores that follow the ledger, so that a payment does no work for them. */
export function ledgerFollowers(engine: PaymentEngine): Chore[] {
  function forOneRun(): () => boolean {
    const endsAt = performance.now() + LONGEST_RUN_MS;
    return () => !engine.closing.aborted && performance.now() < endsAt;
  }
  return [{ name: "search index", everyMs: 2 * SECOND, run: () => indexPayments(engine.db, forOneRun()) }];
}
