import type { Micros } from "@/lib/core/money/usd";
import type { Thresholds } from "./calibration";
import { type Code, effectOf, type Outcome, type Tier } from "./codes";
import type { Waiver } from "./facts";

export interface Plan {
  /** The highest check that the amount and the flags call for. */
  checkTier: 0 | 1 | 2;
  /** The lowest rung whose pass may pay: the owner's when a code is theirs alone, else `checkTier`. */
  plannedTier: Tier;
}

interface Standing {
  waiver?: Waiver;
  /** A purchase under a mandate is checked against the mandate's task, however small it is. */
  isUnderMandate?: boolean;
}

export function planFor(amountMicros: Micros, codes: Code[], thresholds: Thresholds, standing: Standing = {}): Plan {
  const effects = new Set(codes.map(effectOf));
  if (effects.has("block")) return { checkTier: 0, plannedTier: 0 };
  const isWaived = standing.waiver !== undefined && !effects.has("owner");
  const needsPanel = effects.has("serious") || (!isWaived && amountMicros >= thresholds.tier2Micros);
  const needsCheck =
    standing.isUnderMandate || (!isWaived && (effects.has("flag") || amountMicros >= thresholds.tier1Micros));
  const checkTier = needsPanel ? 2 : needsCheck ? 1 : 0;
  return { checkTier, plannedTier: effects.has("owner") ? 3 : checkTier };
}

export type Move = 1 | 2 | 3 | "pay" | "stop";

/** Where a payment goes from a rung. Tier 0's flags are in the plan already, so its escalation adds nothing. */
export function moveFrom(tier: Tier, outcome: Outcome, { checkTier, plannedTier }: Plan): Move {
  if (outcome === "block") return "stop";
  if (tier === 3) return outcome === "pass" ? "pay" : "stop";
  if (tier < checkTier || (tier > 0 && outcome === "escalate")) return (tier + 1) as 1 | 2 | 3;
  return plannedTier === 3 ? 3 : "pay";
}
