import { usd } from "@/lib/core/money/usd";
import { meaningOf } from "@/lib/ladder/codes";
import type { CheckSubject, Panel, PanelVerdict } from "@/lib/payments/ports";
import { taskFit } from "./task-fit";

const LIVE_COST_USD = 0.22;
const STRANGER_LIMIT = usd(20);

/** Lets a caller send some sound payments to review, as a real panel does. */
type Referral = (subject: CheckSubject) => boolean;

function judge(subject: CheckSubject, refersAnyway?: Referral): PanelVerdict {
  const codes = new Set(subject.flags.map(({ code }) => code));
  const offTask = taskFit(subject) === 0;
  const doubts = [...codes].flatMap((code) => (code && meaningOf(code).doubt) ?? []);
  if (offTask) doubts.push("The purchase does not follow from the task.");
  if (codes.has("not_in_directory") && subject.amountMicros >= STRANGER_LIMIT)
    doubts.push("It is a large first payment to an unknown vendor.");
  if (doubts.length === 0 && refersAnyway?.(subject)) doubts.push("The evaluators did not agree.");

  function verdict(route: string, fields: Pick<PanelVerdict, "outcome" | "signal" | "reasons">): PanelVerdict {
    return { ...fields, judged: true, costMicros: 0, detail: { route, liveCostUsd: LIVE_COST_USD } };
  }
  if (offTask && codes.has("lookalike_payee"))
    return verdict("block", { outcome: "block", signal: "incident", reasons: doubts });
  if (doubts.length > 0) return verdict("review", { outcome: "escalate", signal: "none", reasons: doubts });
  return verdict("ship", { outcome: "pass", signal: "clean", reasons: ["The payee, the amount and the task agree."] });
}

/** A mock of the panel, which weighs the flags that the lower rungs raised. It answers at once. */
export function createMockPanel(refersAnyway?: Referral): Panel {
  return {
    name: "Rule-based panel",
    mode: "mock",
    expectedCostMicros: 0,
    pollIntervalMs: 1000,
    deadlineMs: 0,
    submit: async (subject) => ({ state: "decided", verdict: judge(subject, refersAnyway) }),
    poll: async (evaluationId) => ({ state: "pending", evaluationId }),
  };
}
