import { sealedPayments } from "@/lib/db/schema/payments";
import { subjectOf } from "@/lib/ledger/chain";
import type { FollowedEvent } from "@/lib/ledger/follow";

export const PAYMENT_SUBJECT = subjectOf(sealedPayments, "");

/** The event of a row that was made smaller. It is no news of the payment. */
export const TRIMMED = "payment.trimmed";

/** The payments that these events bring news of, each once. */
export function paymentIdsIn(events: Pick<FollowedEvent, "type" | "subject">[]): string[] {
  const ids = events.flatMap(({ type, subject }) =>
    type !== TRIMMED && subject?.startsWith(PAYMENT_SUBJECT) ? subject.slice(PAYMENT_SUBJECT.length) : [],
  );
  return [...new Set(ids)];
}
