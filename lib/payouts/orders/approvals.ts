import type { Payouts } from "@/lib/payouts/context";
import { refusal } from "@/lib/payouts/decide/refusals";
import { type Attempt, type CaseFile, fingerprintFacts } from "@/lib/payouts/incidents/facts";

const SHORTEST_REASON = 10;

/** "ladder" for an invoice's first transfer, "policy" for what the Commander allows by itself. */
export type Authority = Attempt["authority"];

/** Leave to place one order. It never leaves the call that made it, so it carries no signature. */
export interface Approval<Terms> {
  incidentId: string;
  authority: Authority;
  by: string;
  /** How many people gave it, where that is more than one. */
  people?: number;
  reason?: string;
  terms: Terms;
  /** The fingerprint of these terms and of the facts that were reviewed. An order changes the facts, so it is good once. */
  reviewed: string;
}

export function approvalOf<Terms>(file: CaseFile, authority: Authority, by: string, terms: Terms): Approval<Terms> {
  return { incidentId: file.incident.id, authority, by, terms, reviewed: fingerprintFacts(file, terms) };
}

export function requireFresh(reviewed: string, current: string): void {
  if (reviewed !== current)
    throw refusal("stale", ["The facts have changed since they were reviewed. Review them again."]);
}

export function requireReason(reason: string | undefined): void {
  if ((reason ?? "").replace(/\s+/g, " ").trim().length >= SHORTEST_REASON) return;
  throw refusal("reason_required", [`Write why, in at least ${SHORTEST_REASON} characters.`]);
}

/** An action that the owner must give a written reason for. */
export function withReason<Result>(
  act: (payouts: Payouts, incidentId: string, reason: string, actor: string) => Promise<Result>,
): (payouts: Payouts, incidentId: string, reason: string, actor?: string) => Promise<Result> {
  return async (payouts, incidentId, reason, actor = "owner") => {
    requireReason(reason);
    return act(payouts, incidentId, reason, actor);
  };
}
