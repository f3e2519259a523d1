import { Counter, Histogram, Registry } from "prom-client";
import { toUsd } from "@/lib/core/money/usd";
import { SECOND } from "@/lib/core/time";
import type { Store } from "@/lib/ledger/store";
import { isAnswered, type Payment, priceOf } from "@/lib/payments/state/payment";

const PHASE_OF_TIER = ["rules", "check", "panel", "people"] as const;
const BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.5, 2, 10, 60, 300, 1800];

export interface Telemetry {
  /** What this process has done since it started. No label holds an agent, a payee or any other open-ended value. */
  registry: Registry;
  onPaymentSaved(before: Payment | undefined, after: Payment): void;
}

function phasesOf({ details: { steps, sending }, createdAt }: Payment, now: number): Record<string, number> {
  const phases: Record<string, number> = {};
  for (const { tier, latencyMs } of steps) phases[PHASE_OF_TIER[tier]] = (phases[PHASE_OF_TIER[tier]] ?? 0) + latencyMs;
  return { ...phases, ...(sending && { send: now - sending.firstSentAt }), total: now - createdAt };
}

/** Counts, times and logs each payment when it gets its answer, and again only if that answer changes. */
export function createTelemetry({ log, clock }: Pick<Store, "log" | "clock">): Telemetry {
  const registry = new Registry();
  const decisions = new Counter({
    name: "tripwire_decisions_total",
    help: "Payments that reached an outcome, by status, blocking code and deciding tier.",
    labelNames: ["status", "code", "tier"],
    registers: [registry],
  });
  const seconds = new Histogram({
    name: "tripwire_phase_seconds",
    help: "The time that a payment spent in each phase.",
    labelNames: ["phase"],
    buckets: BUCKETS,
    registers: [registry],
  });
  return {
    registry,
    onPaymentSaved(before, after) {
      const { id, agentId, payee, status, code, decidedTier: tier, details } = after;
      if (!isAnswered(status) || status === before?.status) return;
      decisions.inc({ status, code: code ?? "none", tier: tier ?? "none" });
      const ms = before && isAnswered(before.status) ? undefined : phasesOf(after, clock.now());
      for (const [phase, took] of Object.entries(ms ?? {})) seconds.observe({ phase }, took / SECOND);
      const amountUsd = toUsd(after.countedMicros || priceOf(after));
      const { txHash } = details.result ?? {};
      log.info({ id, agentId, payee, amountUsd, status, code: code ?? undefined, tier, txHash, ms }, "payment");
    },
  };
}
