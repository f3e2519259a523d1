import { type Code, effectOf, type Outcome, type Tier } from "@/lib/ladder/codes";
import { isUnderMandate } from "@/lib/ladder/candidate";
import type { Judgement } from "@/lib/ladder/judge";
import { type Move, moveFrom, type Plan, planFor } from "@/lib/ladder/routing";
import { type Micros, usd } from "@/lib/core/money/usd";
import { EARLIER_VERDICT, UNCHECKED } from "@/lib/payments/phases/mandate-check";
import { type Payment, priceOf } from "@/lib/payments/state/payment";
import type { Step } from "@/lib/payments/receipts/schema";
import type { Decision, Impact } from "./report";

/** What each check usually costs. Undefined when it is not set up, so that the owner would be asked. */
export type CheckPrices = Record<1 | 2, Micros | undefined>;

type Codes = Pick<Decision, "codes">;

export interface Route extends Impact {
  rungs: Tier[];
  /** What it takes from the day's check budget. */
  billedMicros: Micros;
  /** It took an earlier purchase's verdict in place of a task check. */
  reused: boolean;
  /** It went on its mandate's allowance for purchases that no check is set up for. */
  unchecked: boolean;
  cleared: boolean;
  /** The panel or a person passed it, which counts for its payee. */
  vouchedFor: boolean;
  /** Why it is not paid. */
  ending?: Code | null;
}

/** What other payments have left for this one. Whatever is absent stands as it was recorded. */
export interface Room {
  checkMicros?: Micros;
  queueIsFull?: boolean;
  hasVerdict?: boolean;
  mayGoUnchecked?: boolean;
  /** Its agent is paused by the time that it would be paid. */
  isPaused?: boolean;
}

export interface Pricing {
  prices: CheckPrices;
  /** What each check takes from the budget, where that is not its price: a mock's takes nothing. */
  charges?: CheckPrices;
}

/** The backtest reads these again under the draft. Whatever else the quote or the directory found stands. */
const REJUDGED: Code[] = ["payee_denied", "payee_denied_for_agent"];
const ENDS_WHATEVER_THE_POLICY: (Code | null)[] = ["cancelled", "payment_failed", "nothing_to_pay"];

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

/** The rungs that the draft calls for, once the quote and the directory have added their codes. */
export function planUnder(payment: Payment, was: Codes, now: Judgement): Plan & Codes {
  const codes = [...now.codes, ...quoteCodes(payment, was, now)];
  const standing = { waiver: now.waiver, isUnderMandate: isUnderMandate(payment) };
  return { codes, ...planFor(payment.amountMicros, codes, now.thresholds, standing) };
}

/** The step of a check that was not bought: for want of budget or of a model, or because another verdict stood for it. */
const lackedBudget = (step: Step | undefined): boolean => step?.codes.includes("check_budget_spent") ?? false;
const lackedModel = (step: Step | undefined): boolean => step?.codes.includes("check_not_configured") ?? false;
const wasUnchecked = (step: Step | undefined): boolean => step?.name === UNCHECKED;
const wasReused = (step: Step | undefined): boolean => step?.name === EARLIER_VERDICT;

/** Climbs the ladder as the draft plans it, on the verdicts that the payment really got. A rung without one passes. */
export function routeUnder(payment: Payment, was: Codes, now: Judgement, pricing: Pricing, room: Room): Route {
  const { prices, charges = prices } = pricing;
  const route: Route = {
    paidMicros: 0,
    costMicros: 0,
    billedMicros: 0,
    interrupted: false,
    reused: false,
    unchecked: false,
    cleared: false,
    vouchedFor: false,
    unrecorded: [],
    rungs: [],
  };
  const { codes, ...plan } = planUnder(payment, was, now);
  const stepAt = (tier: Tier): Step | undefined => payment.details.steps.findLast((step) => step.tier === tier);

  function ownerVerdict(): Outcome {
    if (room.queueIsFull ?? payment.code === "too_many_waiting") {
      route.ending = "too_many_waiting";
      return "block";
    }
    const step = stepAt(3);
    if (!step) route.unrecorded.push(3);
    route.rungs.push(3);
    route.interrupted = true;
    route.vouchedFor ||= !step || step.outcome === "pass";
    return step?.outcome ?? "pass";
  }

  function checkVerdict(tier: 1 | 2): Outcome {
    route.rungs.push(tier);
    const recorded = stepAt(tier);
    const isOnlyCheck = tier === 1 && plan.checkTier === 1;
    if (isOnlyCheck && (room.hasVerdict ?? (now.mayReuseVerdict && wasReused(recorded)))) {
      route.reused = true;
      return "pass";
    }
    const isVoid = wasReused(recorded) || (room.checkMicros !== undefined && lackedBudget(recorded));
    const step = isVoid ? undefined : recorded;
    const charge = step?.kind === "code" ? 0 : (charges[tier] ?? 0);
    const unaffordable = charge > 0 && route.billedMicros + charge > (room.checkMicros ?? Infinity);
    const notSetUp = step ? wasUnchecked(step) || lackedModel(step) : prices[tier] === undefined;
    if (notSetUp || unaffordable || lackedBudget(step)) {
      const fits = room.mayGoUnchecked ?? (now.mayReuseVerdict && wasUnchecked(step));
      if (notSetUp && isOnlyCheck && fits) route.unchecked = true;
      else plan.plannedTier = 3;
      return "pass";
    }
    if (!step) route.unrecorded.push(tier);
    if (tier === 2) route.vouchedFor = !step || step.outcome === "pass";
    route.costMicros += step ? liveCostOf(step) : (prices[tier] ?? 0);
    route.billedMicros += step ? usd(step.costUsd) : charge;
    return step?.outcome ?? "pass";
  }

  route.ending = codes.find((code) => effectOf(code) === "block");
  let move: Move = route.ending ? "stop" : moveFrom(0, "pass", plan);
  while (typeof move === "number") {
    const outcome = move === 3 ? ownerVerdict() : checkVerdict(move);
    if (outcome === "block") route.ending ??= stepAt(move)?.codes[0];
    move = moveFrom(move, outcome, plan);
  }
  route.cleared = move === "pay";
  if (!route.cleared) return route;
  if (room.isPaused) route.ending = "agent_paused";
  else if (ENDS_WHATEVER_THE_POLICY.includes(payment.code)) route.ending = payment.code;
  else route.paidMicros = payment.countedMicros || priceOf(payment);
  return route;
}
