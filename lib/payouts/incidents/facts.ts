import { fingerprintOf } from "@/lib/core/json";
import type { attempts, conversions, incidents, OtherTerms, suppliers } from "@/lib/db/schema/payouts";
import type { PayoutPolicy } from "@/lib/ladder/payout-policy";
import { formatMoney, type Money } from "@/lib/core/money/currency";
import { accumulate, type Evidence, NO_EVIDENCE } from "@/lib/payouts/decide/evidence";
import type { Market } from "@/lib/payouts/decide/funding-plan";
import { holdsInvoice } from "@/lib/payouts/orders/statuses";

export type Supplier = typeof suppliers.$inferSelect;
export type Incident = typeof incidents.$inferSelect;
export type Attempt = typeof attempts.$inferSelect;
export type FundingConversion = typeof conversions.$inferSelect;
export type BankTerms = Pick<Supplier, "beneficiaryId" | "method" | "bankFingerprint" | "account">;
export type InvoiceNames = Pick<Incident, "paymentId" | "payee" | "supplierName" | "reference">;

/** All that the database knows about one invoice. Lists are oldest first. */
export interface CaseFile {
  incident: Incident;
  attempts: Attempt[];
  conversions: FundingConversion[];
  /** Their ids. */
  unreadMessages: string[];
  /** As registered now. Absent once the owner has removed it. */
  supplier?: Supplier;
  payeeDenied: boolean;
  halted: boolean;
  policy: PayoutPolicy;
  /** How many people must approve a payment of this size, where that is more than one. */
  quorum?: number;
}

/** All that a decision depends on. */
export interface Facts extends CaseFile {
  /** Absent when the wallets could not be read, or when no decision needs them. */
  market?: Market;
  paidHoldMs: number;
  now: number;
}

export function amountOf({ amountMinor, currency }: Pick<Incident, "amountMinor" | "currency">): Money {
  return { minor: amountMinor, currency };
}

export function evidenceOf(incident: Incident): Evidence {
  return accumulate(NO_EVIDENCE, incident.evidence);
}

export function namesOf({ paymentId, payee, supplierName, reference }: InvoiceNames): InvoiceNames {
  return { paymentId, payee, supplierName, reference };
}

export function termsOf({ beneficiaryId, method, bankFingerprint, account }: BankTerms): BankTerms {
  return { beneficiaryId, method, bankFingerprint, account };
}

export function sameTerms(a: BankTerms, b: BankTerms): boolean {
  return a.beneficiaryId === b.beneficiaryId && a.method === b.method && a.bankFingerprint === b.bankFingerprint;
}

export function openAttempt(file: Pick<CaseFile, "attempts">): Attempt | undefined {
  return file.attempts.find(({ state }) => holdsInvoice(state));
}

/** The playbook judges by this one, so a replacement that the bank refused cannot wipe the slate. */
export function lastFailedAttempt(file: CaseFile): Attempt | undefined {
  return file.attempts.findLast(({ state }) => state === "dead");
}

/** Transfers that turned up for attempts already given up, and have not been cancelled. */
export function lateArrivals(file: Pick<CaseFile, "attempts">): Attempt[] {
  return file.attempts.filter(
    ({ state, transferId, bankStatus }) => state === "abandoned" && transferId !== null && bankStatus !== "CANCELLED",
  );
}

/** One that was given up counts too, once the bank turns out to have booked it. */
export function conversionInFlight(file: CaseFile): FundingConversion | undefined {
  return file.conversions.find(
    ({ state, bankStatus }) =>
      state === "intent" ||
      state === "booked" ||
      (state === "abandoned" && bankStatus !== null && !["SETTLED", "CANCELLED"].includes(bankStatus)),
  );
}

/** Names this incident, as it stands, and this proposal. Any change that a person would care about changes it. */
export function fingerprintFacts(file: CaseFile, proposal: unknown): string {
  const { id, amountMinor, currency, state, escalation } = file.incident;
  return fingerprintOf({
    incident: { id, amountMinor, currency, state, escalation, evidence: evidenceOf(file.incident) },
    attempts: file.attempts.map((attempt) => [attempt.id, attempt.state, attempt.bankStatus, attempt.failureCode]),
    conversions: file.conversions.map((conversion) => [conversion.id, conversion.state]),
    unreadMessages: file.unreadMessages,
    proposal,
  });
}

export function describeOtherTerms({ shortReference, status, amount, toOtherAccount }: OtherTerms): string {
  const where = toOtherAccount ? " to another account" : "";
  return `The bank shows transfer ${shortReference} of ${formatMoney(amount)}${where} as ${status}, which is not what was asked for.`;
}

export function isPaidOnOtherTerms({ otherTerms }: Attempt): boolean {
  return otherTerms?.some(({ status }) => status === "PAID") ?? false;
}
