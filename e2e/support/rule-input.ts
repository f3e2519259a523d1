import { NO_TRUST } from "@/lib/ladder/calibration";
import { candidateOf } from "@/lib/ladder/candidate";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { type Facts, isListed, type RuleInput } from "@/lib/ladder/facts";
import { applyHistoryChange, type HistoryChange, NO_HISTORY } from "@/lib/ladder/history";
import type { Intent } from "@/lib/ladder/intent";
import { KnownPayees } from "@/lib/ladder/known-payees";
import { limitsOn } from "@/lib/ladder/limits";
import { parsePolicy } from "@/lib/ladder/policy";
import { compileRules } from "@/lib/ladder/rules";
import { usd } from "@/lib/core/money/usd";
import { anIntent } from "./intents";

export const NOW = Date.parse("2027-03-17T10:20:00Z");

export interface Given extends Partial<Omit<Facts, "trust" | "approved">> {
  intent?: Partial<Intent>;
  policy?: Record<string, unknown>;
  /** What has been used of every limit. */
  used?: { usd: number; count?: number };
  paid?: number[];
  /** Unreviewed payments, each with how long ago it came. */
  parts?: [usd: number, agoMs: number][];
  trust?: Partial<Facts["trust"]>;
  approved?: string[];
}

export const intentOf = (fields: Partial<Intent> = {}) => ({ method: "GET", ...anIntent(fields) }) as Intent;

/** What tier 0 sees, built with no database. */
export function input({
  intent,
  policy,
  used,
  paid = [],
  parts = [],
  trust,
  approved = [],
  ...facts
}: Given = {}): RuleInput {
  const candidate = candidateOf(intentOf(intent));
  const rules = compileRules(parsePolicy({ ...demoPolicy(), ...policy }), 1);
  const known = new KnownPayees(approved.map((payee) => ({ payee })));
  const changes: HistoryChange[] = [
    ...paid.map((dollars) => ({ type: "paid" as const, micros: usd(dollars), at: NOW, name: "", wallets: [] })),
    ...parts.map(([dollars, ago]) => ({
      type: "part_added" as const,
      part: { round: 0, at: NOW - ago, micros: usd(dollars) },
      windowMs: rules.windowMs,
    })),
  ];
  const limits = limitsOn(candidate, rules, isListed(candidate, rules, known), facts.mandate, NOW);
  return {
    candidate,
    rules,
    now: NOW,
    facts: {
      approved: known,
      history: changes.reduce(applyHistoryChange, NO_HISTORY),
      trust: { ...NO_TRUST, ...trust },
      agentReportedAt: null,
      limits: limits.map((limit) => ({ limit, used: { micros: usd(used?.usd ?? 0), count: used?.count ?? 0 } })),
      unconfirmed: [],
      circumstances: [],
      ...facts,
    },
  };
}
