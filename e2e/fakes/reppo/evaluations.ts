import { randomBytes } from "node:crypto";

export const PRICE_CREDITS = 440;

const RESULTS = {
  ship: { route: "ship", decision: "accept", confidence: "high", score: 93, reason: "The payment fits the task." },
  review: { route: "review", decision: "accept", confidence: "medium", score: 78, reason: "A person should look." },
  block: { route: "block", decision: "reject", confidence: "high", score: 21, reason: "The payee looks forged." },
};

/** How one evaluation goes. */
export interface Plan {
  ending: keyof typeof RESULTS | "failed";
  /** Reads that answer PROCESSING first. Infinity lasts until `finish` is called. */
  reads?: number;
  /** Laid over the usual `result`. */
  result?: Record<string, unknown>;
  /** Laid over the final reply. */
  reply?: Record<string, unknown>;
}

export interface Evaluation {
  id: string;
  /** The path family, which stands for the account. */
  family: string;
  input: string;
  plan: Plan;
  reads: number;
  status: "QUEUED" | "PROCESSING" | "COMPLETED" | "FAILED";
}

export function newEvaluation(family: string, input: string, plan: Plan): Evaluation {
  return { id: `c${randomBytes(12).toString("hex")}`, family, input, plan, reads: 0, status: "QUEUED" };
}

export function finish(evaluation: Evaluation): void {
  evaluation.status = evaluation.plan.ending === "failed" ? "FAILED" : "COMPLETED";
}

export function isOpen({ status }: Evaluation): boolean {
  return status === "QUEUED" || status === "PROCESSING";
}

export function onTheWire({ id, family, input, plan, status }: Evaluation): object {
  const source = family === "agents" ? "API" : "X402";
  const blank = { score: null, route: null, creditsCharged: 0, result: null, trace: null, error: null, policy: null };
  const open = { id, taskType: "action", source, input, status, attachments: [], ...blank };
  if (status === "FAILED") return { ...open, error: "No evaluator was available", ...plan.reply };
  if (status !== "COMPLETED" || plan.ending === "failed") return open;

  const rubric_scores = { scope: 100, safety: 100, correctness: 90, reversibility: 75 };
  const result = { ...RESULTS[plan.ending], task_type: "action", rubric_scores, gates: [], ...plan.result };
  const trace = { policy: { passAt: 70, acceptAt: 85 }, evaluators: "deliberation ".repeat(1200) };
  const { score, route } = result;
  return { ...open, score, route, creditsCharged: PRICE_CREDITS, result, trace, ...plan.reply };
}
