import { type Code, effectOf, type Outcome, type Tier } from "@/lib/ladder/codes";
import { isUnderMandate } from "@/lib/ladder/candidate";
import type { Judgement } from "@/lib/ladder/judge";
import { type Move, moveFrom, planFor } from "@/lib/ladder/routing";
import { type Micros, usd } from "@/lib/core/money/usd";
import { type Payment, priceOf } from "@/lib/payments/state/payment";
import type { Step } from "@/lib/payments/receipts/schema";
import type { Decision, Impact } from "./report";

/** What each check usually costs. Undefined when it is not set up, so that the owner would be asked. */
export type CheckPrices = Record<1 | 2, Micros | undefined>;

type Codes = Pick<Decision, "codes">;

export interface Route extends Impact {
  rungs: Tier[];
}

/** The backtest reads these again under the draft. Whatever else the quote or the directory found stands. */
const REJUDGED: Code[] = ["payee_denied", "payee_denied_for_agent"];
const ENDS_WHATEVER_THE_POLICY: (Code | null)[] = ["cancelled", "payment_failed"];

function liveCostOf({ costUsd, detail }: Step): Micros {
  return usd(typeof detail?.liveCostUsd === "number" ? detail.liveCostUsd : costUsd);
}

export function isUnfamiliar({ codes }: Codes): boolean {
  return codes.includes("new_payee") || codes.includes("lookalike_payee");
}

export function actualImpact({ status, countedMicros, details: { steps } }: Payment): Impact {
  return {
    paidMicros: countedMicros,
    costMicros: steps.reduce((sum, step) => sum + liveCostOf(step), 0),
    interrupted: status === "pending_human" || steps.some(({ tier }) => tier === 3),
    unrecorded: [],
  };
}

function quoteCodes({ details: { steps } }: Payment, was: Codes, now: Codes): Code[] {
  const later = (steps[0]?.codes ?? []).filter((code) => !was.codes.includes(code) && !REJUDGED.includes(code));
  return isUnfamiliar(now) ? later : later.filter((code) => code !== "not_in_directory");
}

/** Climbs the ladder as the draft plans it, on the verdicts that the payment really got. A rung without one passes. */
export function routeUnder(payment: Payment, was: Codes, now: Judgement, prices: CheckPrices): Route {
  const route: Route = { paidMicros: 0, costMicros: 0, interrupted: false, unrecorded: [], rungs: [] };
  const codes = [...now.codes, ...quoteCodes(payment, was, now)];
  const standing = { waiver: now.waiver, isUnderMandate: isUnderMandate(payment) };
  const plan = planFor(payment.amountMicros, codes, now.thresholds, standing);

  function verdictAt(tier: 1 | 2 | 3): Outcome {
    const step = payment.details.steps.findLast((candidate) => candidate.tier === tier);
    const skipped = step
      ? step.codes.some((code) => effectOf(code) === "owner")
      : tier !== 3 && prices[tier] === undefined;
    if (skipped) plan.plannedTier = 3;
    else if (!step) route.unrecorded.push(tier);
    route.rungs.push(tier);
    route.interrupted ||= tier === 3;
    route.costMicros += step ? liveCostOf(step) : tier === 3 ? 0 : (prices[tier] ?? 0);
    return step && !skipped ? step.outcome : "pass";
  }

  let move: Move = codes.some((code) => effectOf(code) === "block") ? "stop" : moveFrom(0, "pass", plan);
  while (typeof move === "number") move = moveFrom(move, verdictAt(move), plan);
  if (move === "pay" && !ENDS_WHATEVER_THE_POLICY.includes(payment.code))
    route.paidMicros = payment.countedMicros || priceOf(payment);
  return route;
}
