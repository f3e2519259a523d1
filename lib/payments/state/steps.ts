import { usd } from "@/lib/core/money/usd";
import { isoTime } from "@/lib/core/time";
import { effectOf, type Finding } from "@/lib/ladder/codes";
import type { Step } from "@/lib/payments/receipts/schema";
import type { Payment } from "./payment";

/** The step of a payment that waited for another's review. Stored rows hold this name. */
export const SHARED_REVIEW = "Shared review";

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
