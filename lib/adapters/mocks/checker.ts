import type { CheckSubject, TaskChecker, Verdict } from "@/lib/payments/ports";
import { taskFit } from "./task-fit";

const LIVE_COST_USD = 0.0008;

function judge(subject: CheckSubject): Verdict {
  const fit = taskFit(subject);
  const doubts: string[] = [];
  if (fit === 0) doubts.push("Nothing in the purchase's description matches the task.");
  if (subject.flags.some(({ code }) => code === "injected_instructions"))
    doubts.push("The vendor's text gives instructions.");
  return {
    outcome: doubts.length > 0 ? "escalate" : "pass",
    reasons: doubts.length > 0 ? doubts : ["The purchase's description matches the task."],
    costMicros: 0,
    detail: { taskMatch: fit, liveCostUsd: LIVE_COST_USD },
  };
}

/** A mock of the model, which compares words. */
export function createMockChecker(): TaskChecker {
  return { name: "Keyword task check", mode: "mock", expectedCostMicros: 0, check: async (subject) => judge(subject) };
}
