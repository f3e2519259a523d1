import { SECOND } from "@/lib/core/time";
import type { payments } from "@/lib/db/schema/payments";
import type { Code } from "@/lib/ladder/codes";
import type { Part } from "@/lib/ladder/history";
import type { Plan } from "@/lib/ladder/routing";
import type { Micros } from "@/lib/core/money/usd";
import type { Mode, StepUpTicket } from "@/lib/payments/ports";
import type { Order, PreparedPayment, PricedQuote, RailEvidence, UnreadableQuote } from "@/lib/payments/rail";
import type { ReceiptResponse, PaymentResult, Status, Step } from "@/lib/payments/receipts/schema";

/** A worker that has not renewed its lease for this long is taken for dead. */
export const LEASE_MS = 10 * SECOND;

/** Committed before a paid check is called, so that a restart knows one may have been bought. */
export interface RunningCheck {
  startedAt: number;
  reservedMicros: Micros;
  evaluationId?: string;
}

export interface Asking {
  since: number;
  expiresAt: number;
  via: "dashboard" | "wallet";
  /** Payments to one payee with the same reason share an alert and a row in the queue. */
  reason: string;
  alerted?: boolean;
  ticket?: StepUpTicket;
  failedOpens?: number;
}

export interface Sending {
  prepared: PreparedPayment;
  firstSentAt: number;
  lastSentAt: number;
  attempts: number;
}

export interface Result extends RailEvidence {
  /** `in_transit` is a bank transfer on its way. */
  state: PaymentResult["state"] | "in_transit";
  rail: string;
  mode: Mode;
  resolvedBy?: string;
  mayLandUntil?: number;
}

/** Everything about a payment that no query filters on. */
export interface PaymentDetails {
  idempotencyKey: string;
  checkTier: Plan["checkTier"];
  steps: Step[];
  lessons?: string[];
  part?: Part;
  /** Later parts of a split are waiting for this payment's verdict. */
  leadsReview?: boolean;
  sharesReviewOf?: string;
  quote?: PricedQuote | UnreadableQuote;
  check?: RunningCheck;
  /** What the panel made of it, for the panel's track record. */
  panel?: "passed" | "referred";
  earnedTrust?: boolean;
  asking?: Asking;
  /** The owner passed the payment knowing of these codes, and no others. */
  approval?: { codes: Code[]; sessionId?: string };
  sending?: Sending;
  result?: Result;
  response?: ReceiptResponse;
  feedback?: "problem" | "fine";
}

type PaymentRow = typeof payments.$inferSelect;

export type Payment = Omit<PaymentRow, "details" | "status"> & { details: PaymentDetails; status: Status };

export function asPayment(row: PaymentRow): Payment {
  return row as Payment;
}

export function withDetails(payment: Payment, changes: Partial<PaymentDetails>): Payment {
  return { ...payment, details: { ...payment.details, ...changes } };
}

/** Every code raised so far. */
export function codesOf({ details }: Payment): Code[] {
  return [...new Set(details.steps.flatMap(({ codes }) => codes))];
}

/** The checked price, or the agent's ceiling where there is none. */
export function priceOf({ details: { quote }, amountMicros }: Payment): Micros {
  return quote?.state === "priced" ? quote.priceMicros : amountMicros;
}

export function orderOf({ id, agentId, payee, amountMicros, intent, details }: Payment): Order {
  const { url, method, headers = {}, body, invoice } = intent;
  const request = url === undefined ? undefined : { url, method, headers, body };
  return {
    paymentId: id,
    idempotencyKey: details.idempotencyKey,
    agentId,
    payee,
    maxMicros: amountMicros,
    request,
    invoice,
  };
}

/** The agent has its answer. An unknown outcome counts as one: it must not pay again. */
export function isAnswered(status: Status): boolean {
  return status === "approved" || status === "blocked" || status === "payment_unknown";
}
