import type { HistoryChange } from "@/lib/ladder/history";
import type { Failing } from "@/lib/ladder/merchant-breaker";
import { codesOf, merchantFailed, type Payment } from "./payment";

/** Only a purchase's first sending speaks for its merchant: a repeat is refused by one that has already settled it. */
export function breakerChanges(
  before: Payment | undefined,
  after: Payment,
  failing: Failing | undefined,
  now: number,
): HistoryChange[] {
  const { sending, result } = after.details;
  if (after.kind !== "purchase" || !sending) return [];
  if (!before?.details.sending) return failing?.retryAt === undefined ? [] : [{ type: "trial_sent", at: now }];
  if (before.details.result || !result) return [];
  if (merchantFailed(result)) return [{ type: "request_failed", at: now }];
  const answered = result.state === "paid" || (result.state === "unknown" && result.merchantStatus !== undefined);
  return failing && answered ? [{ type: "recovered" }] : [];
}

/** What the move from one state of a payment to the next means for its payee's history. */
export function historyChanges(
  before: Payment | undefined,
  after: Payment,
  windowMs: number,
  now: number,
): HistoryChange[] {
  const became = (holds: (payment: Payment) => unknown): boolean => Boolean(holds(after)) && !(before && holds(before));
  const { part, leadsReview, quote, verdict, waiver } = after.details;
  const changes: HistoryChange[] = [];

  if (part && became(({ details }) => details.part)) changes.push({ type: "part_added", part, windowMs });
  if (part && became(({ status }) => status === "blocked")) changes.push({ type: "part_removed", part });
  if (became(({ details }) => details.leadsReview)) changes.push({ type: "review_opened", paymentId: after.id });
  if (became(({ decidedTier }) => decidedTier !== null)) {
    // A part that was reviewed for something else stays in the sum: nobody has looked at it as one of several.
    const coversSum = !part || codesOf(after).includes("split_payment");
    if (after.status !== "blocked" && (after.decidedTier ?? 0) >= 2 && coversSum)
      changes.push({ type: "review_passed" });
    if (leadsReview) changes.push({ type: "review_closed", paymentId: after.id });
  }
  if (became(({ status }) => status === "payment_unknown")) changes.push({ type: "unconfirmed", by: 1 });
  if (before?.status === "payment_unknown" && after.status !== before.status)
    changes.push({ type: "unconfirmed", by: -1 });
  // Under a mandate, tier 1 can be passed on another payment's verdict, or on none.
  const unchecked = after.decidedTier === 0 || (after.decidedTier === 1 && (verdict?.of ?? after.id) !== after.id);
  const smallChange = waiver === "small_change" && unchecked && { isSmallChange: true };
  if (became(({ status }) => status === "approved")) {
    const paid = { micros: after.countedMicros, at: now, name: after.intent.payeeName, wallets: quote?.payTo ?? [] };
    changes.push({ type: "paid", ...paid, ...smallChange });
  } else if (
    before?.status === "approved" &&
    after.kind === "purchase" &&
    after.countedMicros !== before.countedMicros
  ) {
    const micros = after.countedMicros - before.countedMicros;
    changes.push({ type: "corrected", micros, count: after.status === "approved" ? 0 : -1, ...smallChange });
  }
  return changes;
}
