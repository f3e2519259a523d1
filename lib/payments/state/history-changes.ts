import type { HistoryChange } from "@/lib/ladder/history";
import { codesOf, type Payment } from "./payment";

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
  if (became(({ status }) => status === "approved")) {
    const paid = { micros: after.countedMicros, at: now, name: after.intent.payeeName, wallets: quote?.payTo ?? [] };
    // Under a mandate, tier 1 can be passed on another payment's verdict, or on none.
    const unchecked = after.decidedTier === 0 || (after.decidedTier === 1 && (verdict?.of ?? after.id) !== after.id);
    const isSmallChange = waiver === "small_change" && unchecked;
    changes.push({ type: "paid", ...paid, ...(isSmallChange && { isSmallChange }) });
  }
  return changes;
}
