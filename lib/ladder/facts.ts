import { fingerprintOf } from "@/lib/core/json";
import { formatUsd, type Micros } from "@/lib/core/money/usd";
import { type PayeeTrust, type Thresholds, thresholdsFor } from "./calibration";
import { bodyKeyOf, type Candidate } from "./candidate";
import type { CodeTable, Finding } from "./codes";
import type { PayeeHistory } from "./history";
import type { Intent } from "./intent";
import type { KnownPayees } from "./known-payees";
import type { Limit, Mandate, Total } from "./limits";
import type { QuorumAsked } from "./quorum";
import type { Rules } from "./rules";

/** How things stand, apart from the payment being judged. Live traffic reads it; a backtest rebuilds it. */
export interface Facts {
  /** Payees that the owner made known by approving a payment. */
  approved: KnownPayees;
  /** Payees that are not known, and have been paid small change. Absent when the payee being judged is known. */
  acquainted?: KnownPayees;
  /** What others have used today of `smallChangeScope` and `grantScope`. Each is read only where it can matter. */
  usedToday?: { smallChange?: Micros; payee?: Micros };
  /** Today's other payments to this payee that are a person's to decide. Read only under `approvals`. */
  askedToday?: { micros: Micros; isSent: boolean; quorum?: QuorumAsked }[];
  /** The rail has yet to read the price, so the amount is only a ceiling. */
  awaitsQuote?: boolean;
  history: PayeeHistory;
  trust: PayeeTrust;
  agentReportedAt: number | null;
  /** The one that the intent names, if it exists. */
  mandate?: Mandate;
  /** From `limitsOn`, each with what other payments have used of it. */
  limits: { limit: Limit; used: Total }[];
  /** The same charge, by `chargeOf`, in the duplicate window, paid or in flight. */
  sameCharge?: { id: string; createdAt: number };
  /** Payments to this payee whose outcome is unknown. */
  unconfirmed: { id: string; intent: Intent }[];
  /** What does not come from the policy: a halt, a paused agent, a missing rail, the owner's lessons. */
  circumstances: Finding[];
}

/** All that a tier-0 rule may look at. */
export interface RuleInput {
  candidate: Candidate;
  rules: Rules;
  facts: Facts;
  now: number;
}

export type Rule = (input: RuleInput) => Finding[];

/** What a file in the registry exports. */
export interface RuleFile {
  codes: CodeTable;
  checks: Rule[];
}

export function isListed({ payee }: Candidate, rules: Rules, approved: KnownPayees): boolean {
  return (rules.known.entryFor(payee) ?? approved.entryFor(payee)) !== undefined;
}

/** Neither listed nor paid before. Small change does not count, since nobody checked it. */
export function isNewPayee({ candidate, rules, facts }: RuleInput): boolean {
  return (
    facts.history.paidCount === (facts.history.smallChangeCount ?? 0) && !isListed(candidate, rules, facts.approved)
  );
}

/** Most calls cost cents and repeat, and a flag costs more than they do. An invoice has a duplicate check of its own. */
export function repeatIsSuspect({ kind, payee }: Candidate, rules: Rules, micros: number): boolean {
  return kind === "purchase" && micros >= rules.flagFloorMicros && !rules.known.entryFor(payee)?.metered;
}

/** What two charges of one amount to one payee must share to be duplicates. A fixed price is no duplicate, so a small one must be for the same request. */
export function chargeOf(intent: Intent, rules: Rules, micros: Micros): string {
  return micros < rules.tier2Micros ? fingerprintOf([intent.method, intent.url, bodyKeyOf(intent)]) : "";
}

/** Why a payment needs no check, whatever its size or its payee's newness. No waiver lifts a serious flag. */
export type Waiver = "small_change" | "grant";

export function isGranted({ candidate, facts }: RuleInput): boolean {
  const { dailyGrantMicros } = facts.trust;
  if (candidate.kind !== "purchase" || dailyGrantMicros === undefined) return false;
  return (facts.usedToday?.payee ?? 0) + candidate.amountMicros <= dailyGrantMicros;
}

function isSmallChange({ candidate, rules, facts }: RuleInput): boolean {
  const { kind, amountMicros } = candidate;
  if (kind !== "purchase" || !rules.smallChange || amountMicros >= rules.smallChange.underMicros) return false;
  if (isListed(candidate, rules, facts.approved)) return true;
  return (facts.usedToday?.smallChange ?? 0) + amountMicros <= rules.smallChange.perDayMicros;
}

export function waiverFor(input: RuleInput): Waiver | undefined {
  if (isGranted(input)) return "grant";
  return isSmallChange(input) ? "small_change" : undefined;
}

export function describeWaiver(waiver: Waiver, { candidate, rules, facts }: RuleInput): string {
  const amount = formatUsd(candidate.amountMicros);
  return waiver === "grant"
    ? `${amount} is within the ${formatUsd(facts.trust.dailyGrantMicros ?? 0)} a day that the owner granted this payee, so it needs no check.`
    : `${amount} is small change, under ${formatUsd(rules.smallChange?.underMicros ?? 0)}, so it needs no check.`;
}

export function thresholdsOf({ rules, facts, now }: RuleInput): Thresholds {
  return thresholdsFor(rules, facts.trust, facts.agentReportedAt, now);
}
