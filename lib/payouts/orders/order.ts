import type { Tx } from "@/lib/db/sql";
import type { SendGate, Sent } from "@/lib/payouts/bank";
import type { Payouts } from "@/lib/payouts/context";
import type { Attempt, CaseFile, Facts, FundingConversion } from "@/lib/payouts/incidents/facts";
import { eventFor, type Change } from "@/lib/payouts/incidents/records";
import type { Approval, Authority } from "./approvals";
import type { EventDraft } from "@/lib/ledger/ledger";

/** A request to the bank to move money. It is `intent` from its commit until the bank shows it or it is given up. */
export type BankOrder = Attempt | FundingConversion;

export type SendRecord = Pick<BankOrder, "openSends" | "firstSentAt" | "lastSentAt">;

/** The columns that every order starts with. */
export type NewOrder = { state: "intent" } & Pick<
  BankOrder,
  "incidentId" | "createdAt" | "requestId" | "approvalNonce" | "authority" | "approvedBy" | "reason"
>;

/** What came of reading an order at the bank. */
export type SyncOutcome = "applied" | "no_change" | "out_of_order" | "mismatch" | "not_found";

/** All that differs between a transfer and a conversion. `lifecycle.ts` places and sends both in the same way. */
export interface OrderKind<Order extends BankOrder, Terms, Made> {
  name: "transfer" | "conversion";
  /** Opens the history's line about an order that was given up. */
  nothingMade: string;
  /** Whether a request that was never answered lapses at the bank. If not, a person must settle it. */
  lapses: boolean;
  ordersIn(file: CaseFile): Order[];
  change: Change<SendRecord & { state: "abandoned"; endedBecause: string }>;

  blockers(facts: Facts, authority: Authority): string[];
  /** Judges the terms on the facts as they stand under the write lock, and stores the order. */
  commit(tx: Tx, payouts: Payouts, facts: Facts, approval: Approval<Terms>, columns: NewOrder): Promise<Order>;
  /** Why its approval no longer holds, by Tripwire's own records and by the bank's. */
  voidedIn?(file: CaseFile, order: Order): string | undefined;
  voidedAtBank?(payouts: Payouts, order: Order): Promise<string | undefined>;

  send(payouts: Payouts, file: CaseFile, order: Order, gate: SendGate): Promise<Sent<Made>>;
  apply(payouts: Payouts, order: Order, made: Made): Promise<SyncOutcome>;
  lookUp(payouts: Payouts, order: Order): Promise<SyncOutcome>;
}

/** The history's line for a new order. */
export function approvedEvent(type: string, what: string, columns: NewOrder, data?: object): EventDraft {
  const { incidentId, requestId, authority, approvedBy, reason, approvalNonce: reviewed } = columns;
  const text = `${what} approved by the ${authority}.${reason ? ` Reason: ${reason}` : ""}`;
  return eventFor(incidentId, { type, actor: approvedBy, text, data: { ...data, requestId, authority, reviewed } });
}
