import type { Answer } from "@/lib/approvals/quorum";
import { type Micros, usd } from "@/lib/core/money/usd";
import { isoTime, SECOND } from "@/lib/core/time";
import type { BodyStore } from "@/lib/db/bodies/store";
import { PAYMENT_STATES, type payments } from "@/lib/db/schema/payments";
import type { StoredRow } from "@/lib/db/seal";
import { type Code, effectOf, type Finding } from "@/lib/ladder/codes";
import type { Part } from "@/lib/ladder/history";
import type { Plan } from "@/lib/ladder/routing";
import type { Waiver } from "@/lib/ladder/facts";
import type { Content } from "@/lib/payments/merchants";
import type { Mode, StepUpTicket } from "@/lib/payments/ports";
import type { Order, PreparedPayment, PricedQuote, RailEvidence, UnreadableQuote } from "@/lib/payments/rail";
import type { PaymentResult, ReceiptResponse, Status, Step } from "@/lib/payments/receipts/schema";

/** The step of a payment that waited for another's review. Stored rows hold this name. */
export const SHARED_REVIEW = "Shared review";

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
  /** How many people must approve, where that is more than one. */
  needed?: number;
  alerted?: boolean;
  ticket?: StepUpTicket;
  failedOpens?: number;
}

/** What a person did to a payment, besides answering it. */
export interface Deed extends Pick<Answer, "personId" | "name" | "at" | "note"> {
  action: string;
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

/** The merchant's answer, less its body, which is in the body store. */
export type KeptResponse = Omit<ReceiptResponse, "body" | "truncated"> & { receivedAt?: number };

/** What has happened to a payment so far. The few parts that queries need are columns generated from it. */
export interface PaymentDetails {
  idempotencyKey: string;
  checkTier: Plan["checkTier"];
  steps: Step[];
  waiver?: Waiver;
  /** Set when only its mandate calls for a check. `of` is the payment whose verdict it takes, which may be itself. */
  verdict?: {
    kind: string;
    of?: string;
    waitedFor?: string;
    /** Counts the checks bought for this kind. */ round?: number;
  };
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
  approval?: { codes: Code[]; sessionId?: string; /** How many people approved this very payment. */ people?: number };
  /** To its latest asking. `terms` is what each was an answer to. */
  answers?: (Answer & { terms?: string; releasedWith?: string })[];
  deeds?: Deed[];
  sending?: Sending;
  result?: Result;
  /** It came through the gateway, whose caller reads the answer as it arrives. */
  streams?: boolean;
  response?: KeptResponse;
  feedback?: "problem" | "fine";
}

export type State = keyof typeof PAYMENT_STATES;

type Columns = Omit<StoredRow<typeof payments>, "details" | "status" | "phase">;

/** What a payment must hold to be in a state. */
export type Needs<In extends State> = In extends "asking"
  ? { details: { asking: Asking } }
  : In extends "sending" | "resending" | "collecting"
    ? { details: { sending: Sending } }
    : In extends "blocked" | "marked_not_paid"
      ? { code: Code; countedMicros: 0 }
      : unknown;

export type InAnyState = Readonly<Columns & { state: State; details: Readonly<PaymentDetails> }>;

export type Payment<In extends State = State> = {
  [Each in In]: InAnyState & (typeof PAYMENT_STATES)[Each] & Readonly<{ state: Each } & Needs<Each>>;
}[In];

const STATE_OF = new Map(
  Object.entries(PAYMENT_STATES).map(([state, { status, phase }]) => [`${status} ${phase}`, state]),
);

/** The table's CHECKs refuse a row that is in no state. */
export function asPayment(row: StoredRow<typeof payments>): Payment {
  return { ...row, state: STATE_OF.get(`${row.status} ${row.phase}`) } as Payment;
}

export function withDetails<Same extends Payment>(payment: Same, changes: Partial<PaymentDetails>): Same {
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

export function contentOf(bodies: BodyStore, { intent: { content } }: Payment): Content | undefined {
  return content && { bytes: content.bytes, read: () => bodies.read(content.sha256) };
}

export function orderOf(payment: Payment, content: Content | undefined): Order {
  const { id, agentId, payee, amountMicros, intent, details } = payment;
  const { url, method, headers = {}, body, invoice } = intent;
  const request = url === undefined ? undefined : { url, method, headers, ...(content ? { content } : { body }) };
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

/** It has its answer, and nothing more is on its way from the merchant. */
export function isFinished({ status, state }: Payment): boolean {
  return isAnswered(status) && state !== "collecting" && state !== "resending";
}

export function isDelivered(response: KeptResponse | undefined): boolean {
  return response !== undefined && response.status < 400 && !response.incomplete;
}

/** Its own check, or the people above that, have yet to answer. */
export function awaitsVerdict({ state }: Payment): boolean {
  return state === "checking" || state === "at_panel" || state === "asking";
}

/** A metered call that cost nothing is ordinary. It is unknown only until its signature expires, and is nobody's to check. */
export function chargedNothing({ details: { result } }: Payment): boolean {
  return result?.errorCode === "nothing_charged";
}

/** The merchant took a signature and gave nothing for it. An answer under 500 that was paid for is its answer. */
export function merchantFailed({ state, merchantStatus = 0, errorCode, error }: Result): boolean {
  if (state === "paid") return merchantStatus >= 500 || (merchantStatus === 0 && error !== undefined);
  return state === "unknown" && (merchantStatus >= 400 || errorCode === "no_answer");
}

function evidenceOf(findings: Finding[]): Step["detail"] {
  const entries = findings.flatMap(({ code, evidence }) => (evidence ? [[code, evidence]] : []));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** A step taken by code. Its rules are the real ones in every mode, so it is never `mock`. */
export function codeStep(name: string, findings: Finding[], now: number): Step {
  const blocks = findings.some(({ code }) => effectOf(code) === "block");
  return {
    tier: 0,
    name,
    kind: "code",
    outcome: blocks ? "block" : findings.length > 0 ? "escalate" : "pass",
    codes: [...new Set(findings.map(({ code }) => code))],
    reasons: findings.map(({ reason }) => reason),
    reasonCodes: findings.length > 0 ? findings.map(({ code }) => code) : undefined,
    costUsd: 0,
    latencyMs: 0,
    mode: "live",
    at: isoTime(now),
    detail: evidenceOf(findings),
  };
}

/** Adds a step. A code that only the owner can pass raises the plan to their rung, and it never falls again. */
export function withStep<Same extends Payment>(payment: Same, step: Step): Same {
  return {
    ...payment,
    plannedTier: step.codes.some((code) => effectOf(code) === "owner") ? 3 : payment.plannedTier,
    costMicros: payment.costMicros + usd(step.costUsd),
    details: { ...payment.details, steps: [...payment.details.steps, step] },
  };
}

/** Goes on at once, in the hands of whoever commits this. */
export function held<Same extends Payment>(payment: Same, now: number): Same {
  return { ...payment, dueAt: now + LEASE_MS, waitsOn: null };
}

/** Lets go until `dueAt`, when any worker may take it up. */
export function restingUntil<Same extends Payment>(payment: Same, dueAt: number | null): Same {
  return { ...payment, dueAt, waitsOn: "time" };
}

/** Lets go until the halt is lifted. */
export function parked<Same extends Payment>(payment: Same): Same {
  return { ...payment, dueAt: null, waitsOn: "halt" };
}

/** Whether the worker that committed this state still holds the lease and must carry on. */
export function isHeld({ dueAt, waitsOn }: Payment): boolean {
  return dueAt !== null && waitsOn === null;
}
