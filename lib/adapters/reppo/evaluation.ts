import { z } from "zod";
import { noVerdict } from "@/lib/adapters/models/checks/payment-brief";
import { quoteService } from "@/lib/adapters/service-call";
import type { Outcome } from "@/lib/ladder/codes";
import type { PanelReply } from "@/lib/payments/ports";
import { CREDITS_PER_EVALUATION, MICROS_PER_CREDIT } from "./api";

const MAX_REASON = 800;
const MAX_RUBRIC_ENTRIES = 12;

export const evaluationSchema = z.object({
  id: z.string().min(1).max(200),
  status: z.string(),
  route: z.unknown().optional(),
  creditsCharged: z.number().min(0).max(1_000_000).catch(CREDITS_PER_EVALUATION),
  error: z.string().catch(""),
  result: z.unknown().optional(),
});

const resultSchema = z.object({
  route: z.enum(["ship", "review", "block"]),
  decision: z.enum(["accept", "reject"]),
  confidence: z.enum(["low", "medium", "high"]),
  score: z.number().optional().catch(undefined),
  reason: z.string().catch(""),
  rubric_scores: z.record(z.string(), z.number()).catch({}),
});

type Evaluation = z.output<typeof evaluationSchema>;
type Result = z.output<typeof resultSchema>;

function outcomeOf({ route, decision, confidence }: Result): Outcome {
  if (route === "block") return "block";
  return route === "ship" && decision === "accept" && confidence !== "low" ? "pass" : "escalate";
}

export function replyFor(evaluation: Evaluation, secret: string): PanelReply {
  const { id: evalId, status, creditsCharged } = evaluation;
  if (status === "FAILED") {
    const why = quoteService(evaluation.error, secret);
    return noVerdict(`Reppo's evaluation failed and was not charged${why ? `: ${why}` : "."}`, 0, { evalId });
  }
  // An unfamiliar status may be a new stage of the queue. The deadline ends the wait either way.
  if (status !== "COMPLETED") return { state: "pending", evaluationId: evalId };

  const costMicros = Math.round(creditsCharged * MICROS_PER_CREDIT);
  const result = resultSchema.safeParse(evaluation.result).data;
  if (!result || (evaluation.route ?? result.route) !== result.route) {
    return noVerdict("Reppo finished without a verdict that can be read.", costMicros, { evalId, creditsCharged });
  }

  const { route, decision, confidence, score } = result;
  const outcome = outcomeOf(result);
  const summary = `Reppo routed it to ${route}: ${decision}, with ${confidence} confidence.`;
  const rubric = Object.entries(result.rubric_scores)
    .slice(0, MAX_RUBRIC_ENTRIES)
    .map(([name, value]) => [quoteService(name, secret, 40), value]);
  return {
    state: "decided",
    verdict: {
      outcome,
      reasons: [summary, quoteService(result.reason, secret, MAX_REASON)].filter(Boolean),
      costMicros,
      detail: { evalId, route, decision, confidence, score, rubric: Object.fromEntries(rubric), creditsCharged },
      // An accept often comes with "review", which is no clean bill.
      signal: outcome === "pass" ? "clean" : decision === "reject" ? "incident" : "none",
      judged: true,
    },
  };
}
