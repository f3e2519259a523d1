import { formatUsd, type Micros } from "@/lib/core/money/usd";
import type { Thresholds } from "./calibration";
import { isUnderMandate } from "./candidate";
import { type Code, effectOf, type Finding, type Outcome } from "./codes";
import {
  describeWaiver,
  type Rule,
  type RuleFile,
  type RuleInput,
  thresholdsOf,
  type Waiver,
  waiverFor,
} from "./facts";
import * as registry from "./registry";
import { type Plan, planFor } from "./routing";

export interface Judgement extends Plan {
  outcome: Outcome;
  findings: Finding[];
  codes: Code[];
  reasons: string[];
  thresholds: Thresholds;
  /** What spares it the checks that its size or a new payee would call for. */
  waiver?: Waiver;
  /** Only its mandate calls for the task check, so a verdict on a like purchase may stand for it. */
  mayReuseVerdict?: boolean;
}

/** A code that blocks, or that only the owner can pass, must still hold at the moment of paying. */
const isStanding = ({ codes }: RuleFile): boolean =>
  Object.values(codes).some(({ effect }) => effect === "block" || effect === "owner");

const FILES: RuleFile[] = Object.values(registry);
const STANDING_RULES = FILES.filter(isStanding).flatMap(({ checks }) => checks);
const FLAG_RULES = FILES.filter((file) => !isStanding(file)).flatMap(({ checks }) => checks);

function apply(rules: Rule[], input: RuleInput): Finding[] {
  return rules.flatMap((rule) => rule(input));
}

export function blocksAmong(findings: Finding[]): Finding[] {
  return findings.filter(({ code }) => effectOf(code) === "block");
}

function whyNothingObjects(
  amountMicros: Micros,
  { checkTier }: Plan,
  { tier1Micros, tier2Micros }: Thresholds,
): string {
  const amount = formatUsd(amountMicros);
  if (checkTier === 0)
    return `No rule objects, and ${amount} is under the ${formatUsd(tier1Micros)} that needs a check.`;
  if (checkTier === 1)
    return `No rule objects. From ${formatUsd(tier1Micros)} a payment must also pass the task check.`;
  return `No rule objects. From ${formatUsd(tier2Micros)} a payment must also pass the panel.`;
}

/** Sums up findings. When any blocks, only those that block are kept: flags on a dead payment are noise. */
function conclude(input: RuleInput, found: Finding[], thresholds: Thresholds): Judgement {
  const { amountMicros } = input.candidate;
  const blocks = blocksAmong(found);
  const findings = blocks.length > 0 ? blocks : found;
  const codes = [...new Set(findings.map(({ code }) => code))];
  const reasons = findings.map(({ reason }) => reason);
  const waiver = codes.every((code) => effectOf(code) === "flag") ? waiverFor(input) : undefined;
  const plan = planFor(amountMicros, codes, thresholds, { waiver, isUnderMandate: isUnderMandate(input.candidate) });
  const judged = { ...plan, findings, codes, thresholds, ...(waiver && { waiver }) };
  if (blocks.length > 0) return { ...judged, outcome: "block", reasons };

  const passes = (reason: string): Judgement => ({
    ...judged,
    outcome: "pass",
    reasons: [[...reasons, reason].join(" ")],
  });
  if (plan.plannedTier === 1 && planFor(amountMicros, codes, thresholds, { waiver }).plannedTier === 0)
    return { ...passes("Under a mandate, a payment of any size must pass the task check."), mayReuseVerdict: true };
  if (waiver) return passes(describeWaiver(waiver, input));
  return findings.length > 0
    ? { ...judged, outcome: "escalate", reasons }
    : passes(whyNothingObjects(amountMicros, plan, thresholds));
}

/** The rules that must still hold at the moment of paying: the hard ones, and those only the owner can pass. */
export function standingFindings(input: RuleInput): Finding[] {
  return [...input.facts.circumstances, ...apply(STANDING_RULES, input)];
}

/** Tier 0. Live traffic, the dry run, the backtest, the shadow policy and the replay all call this. */
export function judge(input: RuleInput): Judgement {
  const standing = standingFindings(input);
  const flags = blocksAmong(standing).length > 0 ? [] : apply(FLAG_RULES, input);
  return conclude(input, [...flags, ...standing], thresholdsOf(input));
}
