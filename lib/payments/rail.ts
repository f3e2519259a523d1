import type { Json } from "@/lib/core/json";
import type { Micros } from "@/lib/core/money/usd";
import type { Finding } from "@/lib/ladder/codes";
import type { InvoiceTerms } from "@/lib/ladder/intent";
import type { Account } from "./accounts";
import type { Challenge, Content, MerchantRequest, MerchantResponse, Unpaid } from "./merchants";
import type { Integration } from "./ports";
import type { PaymentResult } from "./receipts/schema";

export interface Order {
  paymentId: string;
  /** A UUID, minted at submit. */
  idempotencyKey: string;
  agentId: string;
  payee: string;
  /** The agent's amount: a ceiling. */
  maxMicros: Micros;
  request?: MerchantRequest;
  /** The 402 that the gateway has just read for this request. The rail prices it, and asks the merchant for no other. */
  challenge?: Challenge;
  invoice?: InvoiceTerms;
  /** Whether the wallet may prove who it is to this host. Without it, it may not. */
  maySignIn?(host: string): Promise<boolean>;
}

export interface UnpaidCall extends Pick<Order, "maySignIn"> {
  request: MerchantRequest;
  signal?: AbortSignal;
}

export interface PricedQuote {
  state: "priced";
  priceMicros: Micros;
  /** True when the rail cannot pay more than the price, so the rest of the ceiling is freed at once. */
  binding: boolean;
  /** Every wallet that the rail might pay. */
  payTo: string[];
  /** The wallets at which the same quote offers to be paid on the rail's other networks. */
  payToElsewhere?: string[];
  /** Shown on the receipt: protocol, network, asset. */
  summary: Record<string, string>;
  /** The merchant's own prose, to be screened. */
  merchantText?: string;
  /** The part of it that says what is sold. */
  description?: string;
  /** What the rail itself has noticed. */
  findings?: Finding[];
  /** Whatever `prepare` needs to pay exactly this quote. Never shown. */
  terms: Json;
}

export interface UnreadableQuote {
  state: "unreadable";
  reason: string;
  /** Wallets named by offers that could not be valued. */
  payTo?: string[];
  merchantText?: string;
  /** No approval could make the rail pay it, so nobody is asked. */
  isFinal?: boolean;
}

export type Quote =
  | PricedQuote
  | (UnreadableQuote & { response?: MerchantResponse })
  /** The merchant answered the unpaid request, which is never sent again. */
  | { state: "free"; response: MerchantResponse }
  | { state: "refused"; finding: Finding };

export interface Clearance {
  order: Order;
  /** Absent on a rail without `quote`. Unreadable only when the owner approved it so. */
  quote?: PricedQuote | UnreadableQuote;
  /** The session that the owner's step-up opened. It must be the only payer. */
  sessionId?: string;
}

export interface PreparedPayment {
  /** The exact request. It is committed before it is sent, and every retry sends this one. Never shown. */
  request: Json;
  /** How long after a send begins its money could still move, if no answer comes. */
  callLandsWithinMs: number;
  /** When a signed authorization dies. Until then its holder can settle it, whatever they answered. */
  validUntil?: number;
  /** Where the payment will show, if it is made from one of the rail's accounts. `ref` is unique on that network. */
  onChain?: { network: string; ref: string };
  /** The merchant chose `ref`, so the payment is refused if another already has it. */
  refMayRepeat?: boolean;
  /** The wallet session that pays. One may have room for a second charge, so no repeat is sent while a call could land. */
  sessionId?: string;
  /** The merchant keeps its answer under an identifier in the request, so a repeat collects an answer that was lost. */
  replaysAnswer?: boolean;
}

export type Preparation =
  /** `sign` calls nothing outside. It runs only in the transaction that has just passed the payment, and commits its result. */
  { state: "ready"; sign(): PreparedPayment | Promise<PreparedPayment> } | Unprepared;

export type Unprepared = RailEvidence & { state: "refused" };

/** What a rail says of a payment, as the receipt shows it. References add up across answers; remarks are about one state. */
export const REFERENCES = ["merchantStatus", "paymentId", "ref", "txHash", "chain", "sessionId", "incidentId"] as const;
export const REMARKS = ["vouchedBy", "errorCode", "userMessage", "error"] as const;

export type RailEvidence = Pick<PaymentResult, (typeof REFERENCES | typeof REMARKS)[number]>;

export type RailOutcome = RailEvidence & { response?: MerchantResponse } & (
    | { state: "paid"; /** Absent when the rail did not say: the checked price is booked. */ amountMicros?: Micros }
    /** Proof that no attempt moved money, or ever can. */
    | { state: "not_paid" }
    /** `stillRunning`: the call was not seen to end, so it may land within `callLandsWithinMs`. */
    | { state: "unknown" | "held"; stillRunning?: boolean }
    /** A bank has the transfer, or has sent it back. Payouts reports what becomes of it. */
    | { state: "in_transit" | "returned" }
  );

export type OutcomeOf<State extends RailOutcome["state"]> = RailOutcome & { state: State };

export interface LookupContext {
  firstSentAt: number;
  /** All that earlier answers gave. */
  evidence: RailEvidence;
  /** Other payments to this URL around that time that did or may have moved money. A charge may be theirs. */
  otherPayments: { txHash?: string }[];
}

export interface Rail extends Integration {
  /** Whether a send that a crash interrupted may be repeated without asking the owner. */
  readonly resendIsSafe: boolean;
  /** Reads the price without paying. A throw counts as unreadable. */
  quote?(order: Order): Promise<Quote>;
  /** For a rail that knows more ways of being asked than a 402. It may sign in and ask again, and never pays. */
  readUnpaid?(call: UnpaidCall, response: MerchantResponse): Promise<Unpaid>;
  /** Whether `quote` applies to this order. It does unless this says otherwise. */
  quotes?(order: Order): boolean;
  /** Gathers what signing needs, such as a balance. It changes nothing, and may be called for a payment that is then refused. */
  prepare(clearance: Clearance): Promise<Preparation>;
  /** On a repeat, a refusal speaks for that call alone and is `unknown`. A throw counts as unknown. */
  send(prepared: PreparedPayment, attempt: "first" | "repeat", content?: Content): Promise<RailOutcome>;
  /** Read-only. Answers `unknown` when it proves nothing. */
  lookup(prepared: PreparedPayment, context: LookupContext): Promise<RailOutcome>;
  /** The part of a prepared request that `lookup` reads. Once a payment can never be sent again, only that is kept. */
  forLookup?(request: Json): Json;
  /** For a rail with a wallet of its own, whose books Tripwire ties to the chain. It calls nothing outside. */
  accounts?(): Promise<Account[]>;
}

export function notPublic(why: string): Quote {
  const reason = `${why}. Merchants must be public https hosts, or listed in TRIPWIRE_PRIVATE_HOSTS.`;
  return { state: "refused", finding: { code: "url_not_public", reason } };
}
