import { createHmac, randomUUID } from "node:crypto";
import { canonicalJson } from "@/lib/core/json";
import { MINUTE } from "@/lib/core/time";
import { sameSecret } from "@/lib/system/keys";
import { refusal } from "@/lib/payouts/decide/refusals";

const APPROVAL_LIFE_MS = 5 * MINUTE;
const SHORTEST_REASON = 10;

export interface Grant<Terms> {
  incidentId: string;
  /** "ladder" for an invoice's first transfer, "policy" for what the Commander allows by itself. */
  authority: "ladder" | "policy" | "owner";
  by: string;
  reason?: string;
  terms: Terms;
  /** The fingerprint of the facts that were reviewed, and of these terms. */
  reviewed: string;
}

export interface Approval<Terms> extends Grant<Terms> {
  nonce: string;
  expiresAt: number;
  signature: string;
}

export function signatureOver(key: Buffer, value: unknown): string {
  return createHmac("sha256", key).update(canonicalJson(value)).digest("hex");
}

export function issueApproval<Terms>(key: Buffer, grant: Grant<Terms>, now: number): Approval<Terms> {
  const unsigned = { ...grant, nonce: randomUUID(), expiresAt: now + APPROVAL_LIFE_MS };
  return { ...unsigned, signature: signatureOver(key, unsigned) };
}

/** `spent` holds the incident's rows that approvals of this kind have made. */
export function checkApproval(
  key: Buffer,
  { signature, ...unsigned }: Approval<unknown>,
  spent: { approvalNonce: string }[],
  now: number,
): void {
  if (!sameSecret(signature, signatureOver(key, unsigned))) {
    throw refusal("bad_signature", ["The approval's signature does not match it."]);
  }
  if (now > unsigned.expiresAt) throw refusal("expired", ["The approval is over five minutes old. Review it again."]);
  if (spent.some(({ approvalNonce }) => approvalNonce === unsigned.nonce)) {
    throw refusal("replayed", ["The approval has been used already."]);
  }
}

export function requireFresh(reviewed: string, current: string): void {
  if (reviewed !== current)
    throw refusal("stale", ["The facts have changed since they were reviewed. Review them again."]);
}

export function requireReason(reason: string | undefined): void {
  if ((reason ?? "").replace(/\s+/g, " ").trim().length >= SHORTEST_REASON) return;
  throw refusal("reason_required", [`Write why, in at least ${SHORTEST_REASON} characters.`]);
}

/** The columns that record an approval on the row it makes. */
export function approvalColumns({ nonce, authority, by, reason }: Approval<unknown>): {
  approvalNonce: string;
  authority: Grant<unknown>["authority"];
  approvedBy: string;
  reason: string | null;
} {
  return { approvalNonce: nonce, authority, approvedBy: by, reason: reason ?? null };
}
