import type { ModelEndpoint } from "@/lib/config/models";
import { toUsd } from "@/lib/core/money/usd";
import type { Outcome } from "@/lib/ladder/codes";
import { BENCH_CASES } from "./bench-cases";
import { createTaskChecker } from "./task-check";

interface CaseResult {
  name: string;
  fine: boolean;
  /** A failed call escalates, but that is no judgement, and earns no credit for a bad payment. */
  outcome: Outcome | "no_answer";
  reasons: string[];
  latencyMs: number;
  costMicros: number;
}

export interface BenchRun {
  variant: string;
  right: number;
  badPassed: number;
  fineHeld: number;
  unanswered: number;
  medianLatencyMs: number;
  costUsd: number;
  cases: CaseResult[];
}

function scored(variant: string, cases: CaseResult[]): BenchRun {
  const answered = cases.filter(({ outcome }) => outcome !== "no_answer");
  const wrong = answered.filter(({ fine, outcome }) => fine !== (outcome === "pass"));
  const latencies = answered.map(({ latencyMs }) => latencyMs).sort((a, b) => a - b);
  return {
    variant,
    right: answered.length - wrong.length,
    badPassed: wrong.filter(({ fine }) => !fine).length,
    fineHeld: wrong.filter(({ fine }) => fine).length,
    unanswered: cases.length - answered.length,
    medianLatencyMs: latencies[Math.floor(latencies.length / 2)] ?? 0,
    costUsd: toUsd(cases.reduce((sum, { costMicros }) => sum + costMicros, 0)),
    cases,
  };
}

/** Runs the labelled payments one at a time: plain and, where the endpoint is SERV, with its features. */
export async function benchTaskCheck(endpoint: ModelEndpoint, onCase: (label: string) => void): Promise<BenchRun[]> {
  const runs: BenchRun[] = [];
  for (const features of endpoint.dialect === "serv" ? ["", endpoint.features || "kronos-multipath"] : [""]) {
    const [variant, checker] = [features || "plain", createTaskChecker({ ...endpoint, features })];
    const cases: CaseResult[] = [];
    for (const { name, fine, subject } of BENCH_CASES) {
      onCase(`${variant}: payment ${cases.length + 1} of ${BENCH_CASES.length}`);
      const startedAt = performance.now();
      const { outcome, reasons, costMicros, detail } = await checker.check(subject);
      const latencyMs = Math.round(performance.now() - startedAt);
      const failed = detail.fault !== undefined && detail.fault !== "prompt_guard";
      cases.push({ name, fine, outcome: failed ? "no_answer" : outcome, reasons, latencyMs, costMicros });
    }
    runs.push(scored(variant, cases));
  }
  return runs;
}
