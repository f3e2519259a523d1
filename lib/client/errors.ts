import type { ErrorCode, Issue } from "@/lib/core/errors";
import type { Receipt } from "@/lib/payments/receipts/schema";

/** Tripwire refused the call itself, or could not be reached. */
export class TripwireApiError extends Error {
  override readonly name = "TripwireApiError";
  /** Set when the call was a payment under a key. Repeating it with this key never pays twice. */
  requestKey?: string;

  constructor(
    readonly code: ErrorCode | "internal" | "unreachable",
    message: string,
    readonly status?: number,
    readonly issues: Issue[] = [],
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}

const ADVICE = {
  blocked: "Tripwire blocked this payment. Do not retry it or pay another way.",
  pending: "The payment is still being decided and may yet be paid. Repeat the same call to collect its answer.",
  unknown: "The payment may have been made. Do not retry it or pay another way: the owner has to check it.",
  undelivered: "The payment was approved, but Tripwire holds no whole response for it. Do not pay again.",
  unpayable: "The request was not submitted and nothing was paid.",
};

export type RefusalKind = keyof typeof ADVICE;

/** The `fetch` wrapper met a 402 and has no paid response to give. */
export class PaymentRefusal extends Error {
  override readonly name = "PaymentRefusal";

  /** `receipt` is absent only for `unpayable`. */
  constructor(
    readonly kind: RefusalKind,
    detail: string,
    readonly receipt?: Receipt,
  ) {
    super(`${ADVICE[kind]} ${detail}`.trim());
  }
}
