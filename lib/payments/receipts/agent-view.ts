import { effectOf, meaningOf } from "@/lib/ladder/codes";
import { SHARED_REVIEW } from "@/lib/payments/state/payment";
import type { Step } from "./schema";

const OWNER_ONLY = "Its reasons may cite other payments, so only the owner sees them.";
const REST_OWNER_ONLY = "Only the owner sees its other reasons.";

const citesOthers = ({ codes }: Step): boolean => codes.some((code) => meaningOf(code).forAgent);

/** A real check was shown the owner's reasons, and may quote them in any words. One that was skipped saw nothing. */
function mayQuote({ tier, mode, codes }: Step): boolean {
  return (tier === 1 || tier === 2) && mode === "live" && codes.every((code) => effectOf(code) !== "owner");
}

function reasonsOf(step: Step): Pick<Step, "reasons" | "reasonCodes"> {
  const { codes, reasons, reasonCodes } = step;
  if (citesOthers(step)) {
    if (reasonCodes?.length === reasons.length) {
      return { reasonCodes, reasons: reasonCodes.map((code, at) => meaningOf(code).forAgent ?? reasons[at] ?? "") };
    }
    // 0.1.0 did not record which reason is whose, so none of its words can be shown.
    const told = codes.map((code) => meaningOf(code).forAgent ?? REST_OWNER_ONLY);
    return { reasonCodes: undefined, reasons: [...new Set(told)] };
  }
  if (step.name === SHARED_REVIEW) {
    const ending = step.outcome === "block" ? "did not pass" : "is over";
    return { reasonCodes, reasons: [`The review that it shared with another payment ${ending}.`] };
  }
  return mayQuote(step) ? { reasonCodes: undefined, reasons: [OWNER_ONLY] } : { reasonCodes, reasons };
}

/** The steps as the paying agent may see them: every code, and nothing of what any other payment was. */
export function stepsForAgent(steps: Step[]): Step[] {
  if (!steps.some(citesOthers)) return steps;
  return steps.map((step) => {
    const citing: string[] = step.codes.filter((code) => meaningOf(code).forAgent);
    const detail = Object.entries(step.detail ?? {}).filter(([key]) => !citing.includes(key));
    return {
      ...step,
      ...reasonsOf(step),
      detail: detail.length > 0 ? Object.fromEntries(detail) : undefined,
    };
  });
}
