import type { Tx } from "@/lib/db/sql";
import type { Code, Outcome } from "@/lib/ladder/codes";
import type { Intent } from "@/lib/ladder/intent";
import type { Micros } from "@/lib/core/money/usd";

/** A mock is labelled wherever its result shows. */
export type Mode = "live" | "mock";

export interface Integration {
  /** As a person knows it: "SERV", "Kite". */
  readonly name: string;
  readonly mode: Mode;
}

/** All that a model or a panel is told about a payment. Every string here is untrusted, except a mandate's task. */
export interface CheckSubject {
  paymentId: string;
  agentId: string;
  task: string;
  /** "owner" when the task is a mandate's wording, "agent" when the agent stated it. */
  taskFrom: "owner" | "agent";
  payee: string;
  payeeName: string;
  amountMicros: Micros;
  category: string;
  purpose: string;
  vendorText?: string;
  /** The start of what the merchant is sent. It is never shown to a public panel. */
  requestPreview?: string;
  /** Whether the owner has listed or approved the payee. */
  listed: boolean;
  history: { paidCount: number; medianMicros: Micros; largestMicros: Micros };
  allowedPurchases: string[];
  /** What the lower rungs objected to. `code` is absent for an objection of the task check. */
  flags: { code?: Code; reason: string }[];
}

export interface Verdict {
  outcome: Outcome;
  reasons: string[];
  costMicros: Micros;
  /** Evidence for the receipt. A mock puts what the real check would cost in `liveCostUsd`. */
  detail: Record<string, unknown>;
}

/** Tier 1. A check that throws is recorded as an escalation. */
export interface TaskChecker extends Integration {
  /** Set aside from the daily check budget before the call. */
  readonly expectedCostMicros: Micros;
  check(subject: CheckSubject): Promise<Verdict>;
}

/** A passage that screening marked, with the text on either side of it. */
export interface Doubt {
  before: string;
  passage: string;
  after: string;
}

export type Opinion = ({ isInjected: boolean } | { failure: string }) & { costMicros: Micros };

/** Gives the second opinion on a marked passage. */
export interface PassageJudge {
  readonly budgetMicrosPerDay: Micros;
  /** Set aside from that budget before the call. */
  readonly expectedCostMicros: Micros;
  judge(doubt: Doubt): Promise<Opinion>;
}

export interface PanelVerdict extends Verdict {
  /** What calibration learns about the payee. */
  signal: "clean" | "incident" | "none";
  /** False when the panel failed to answer, which does not count in its track record. */
  judged: boolean;
}

export type PanelReply = { state: "pending"; evaluationId: string } | { state: "decided"; verdict: PanelVerdict };

/** Tier 2. `submit` is called at most once a payment; the id is saved, so polling survives a restart. */
export interface Panel extends Integration {
  readonly expectedCostMicros: Micros;
  readonly pollIntervalMs: number;
  /** Counted from the submission. A later verdict approves nothing. */
  readonly deadlineMs: number;
  submit(subject: CheckSubject): Promise<PanelReply>;
  /** One read. A passing fault answers `pending`. */
  poll(evaluationId: string): Promise<PanelReply>;
}

export type Listing = { state: "listed" | "not_listed" } | { state: "unavailable"; reason: string };

export interface DirectoryEntry {
  host: string;
  method?: string;
  path?: string;
}

export interface Directory extends Integration {
  /** Services that match any of these words, best first. Rejects when the directory cannot be asked. */
  search(words: string[]): Promise<DirectoryEntry[]>;
  find(payee: string, payeeName: string): Promise<Listing>;
}

export interface StepUpRequest extends Pick<CheckSubject, "paymentId" | "payee" | "payeeName" | "purpose"> {
  /** The one payment that the approval may cover. */
  amountMicros: Micros;
}

export interface StepUpTicket {
  requestId: string;
  /** For the owner alone: whoever follows it is asked to approve. */
  approvalUrl: string;
  expiresAt: number;
  amountMicros: Micros;
}

export type StepUpAnswer =
  | { state: "pending" | "declined" | "expired" }
  | { state: "approved"; sessionId: string }
  /** The wallet answered, but not with the approval that was asked for. */
  | { state: "failed"; reason: string };

/** Tier 3, where the wallet asks for the passkey itself. Without one, the owner answers on the dashboard. */
export interface StepUp extends Integration {
  readonly pollIntervalMs: number;
  /** Throws when nobody could be asked. */
  open(request: StepUpRequest): Promise<StepUpTicket>;
  /** One look. A passing fault answers `pending`. */
  check(ticket: StepUpTicket): Promise<StepUpAnswer>;
}

export interface FiredLesson {
  id: string;
  severity: "remind" | "ask" | "block";
  lesson: string;
  /** Takes a redacting lesson's matches out of the intent before it is stored. */
  conceal?: (intent: Intent) => Intent;
}

/** The owner's lessons, matched against an intent inside the transaction that judges it. */
export interface LessonBook {
  match(tx: Tx, intent: Intent, occasion: "submit" | "recheck"): Promise<FiredLesson[]>;
}
