import { DAY } from "@/lib/core/time";
import type { Micros } from "@/lib/core/money/usd";
import type { Rules } from "./rules";

const INCIDENT_MEMORY_MS = 30 * DAY;
const MAX_MULTIPLIER = 4;
const WALLETS_TRUSTED = 20;

/** What the panel and the owner have said about a payee. */
export interface PayeeTrust {
  cleanSignals: number;
  incidents: number;
  lastIncidentAt?: number;
  reportedAt?: number;
  /** It once took more than was approved. This does not expire; the owner clears it. */
  overchargedAt?: number;
  /** The wallets it may be paid at without asking. */
  wallets: string[];
  rotating?: boolean;
  /** Suspicious passages in its replies are marked for the agent instead of removed. */
  markOnly?: boolean;
  /** The owner lets it be paid this much a day without a check or a question. An incident ends that. */
  dailyGrantMicros?: Micros;
}

export type TrustSignal =
  | { type: "clean" | "incident" | "reported" | "overcharged" | "forgiven" }
  | { type: "wallets_accepted"; wallets: string[] }
  | { type: "granted"; dailyMicros: Micros }
  | { type: "preferences"; rotating?: boolean; markOnly?: boolean };

export const NO_TRUST: PayeeTrust = { cleanSignals: 0, incidents: 0, wallets: [] };

export function applyTrustSignal(trust: PayeeTrust, signal: TrustSignal, at: number): PayeeTrust {
  const withIncident = { ...trust, incidents: trust.incidents + 1, lastIncidentAt: at, dailyGrantMicros: undefined };
  switch (signal.type) {
    case "clean":
      return { ...trust, cleanSignals: trust.cleanSignals + 1 };
    case "incident":
      return withIncident;
    case "reported":
      return { ...withIncident, reportedAt: at };
    case "overcharged":
      return { ...withIncident, overchargedAt: at };
    case "forgiven":
      return { ...trust, reportedAt: undefined, overchargedAt: undefined };
    case "wallets_accepted":
      return { ...trust, wallets: [...new Set([...signal.wallets, ...trust.wallets])].slice(0, WALLETS_TRUSTED) };
    case "granted":
      return { ...trust, dailyGrantMicros: signal.dailyMicros || undefined };
    case "preferences":
      return { ...trust, rotating: signal.rotating ?? trust.rotating, markOnly: signal.markOnly ?? trust.markOnly };
  }
}

/** Whether an incident or a report at this time still counts. */
export function stillCounts(at: number | null | undefined, now: number): boolean {
  return typeof at === "number" && now - at < INCIDENT_MEMORY_MS;
}

function multiplierOf(trust: PayeeTrust, now: number): number {
  if (stillCounts(trust.lastIncidentAt, now)) return 0.5;
  return trust.cleanSignals < 2 ? 1 : Math.min(MAX_MULTIPLIER, 1 + (trust.cleanSignals - 1) * 0.5);
}

export interface Thresholds {
  multiplier: number;
  tier1Micros: Micros;
  tier2Micros: Micros;
}

export function thresholdsFor(
  rules: Rules,
  trust: PayeeTrust,
  agentReportedAt: number | null,
  now: number,
): Thresholds {
  const multiplier = multiplierOf(trust, now) * (stillCounts(agentReportedAt, now) ? 0.5 : 1);
  const scale = (micros: Micros): Micros => Math.round(micros * multiplier);
  return { multiplier, tier1Micros: scale(rules.tier1Micros), tier2Micros: scale(rules.tier2Micros) };
}

/** Trust cannot be farmed with cents. */
export function earnsTrust(rules: Rules, priceMicros: Micros): boolean {
  return priceMicros >= rules.tier1Micros;
}
