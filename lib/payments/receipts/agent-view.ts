import { type Code, effectOf } from "@/lib/ladder/codes";
import type { Payment } from "@/lib/payments/state/payment";
import { SHARED_REVIEW } from "@/lib/payments/state/steps";
import type { Step } from "./schema";

/** The rules whose reasons and evidence cite other payments, and what the paying agent is told in their place. */
const CITING: Partial<Record<string, (payee: string) => string>> = {
  duplicate_charge: (payee) => `The same amount to ${payee} was already sent or requested a short while ago.`,
  split_payment: (payee) => `Together, the recent unreviewed payments to ${payee} reach the line where review starts.`,
  unusual_amount: (payee) => `The amount is far too much for ${payee}.`,
  repeat_of_unknown: () => "This repeats another payment, which may already have been paid.",
  similar_invoice: (payee) => `${payee} has already sent an invoice much like this one.`,
} satisfies Partial<Record<Code, (payee: string) => string>>;

const OWNER_ONLY = "Its reasons may cite other payments, so only the owner sees them.";
const REST_OWNER_ONLY = "Only the owner sees its other reasons.";

const citesOthers = ({ codes }: Step): boolean => codes.some((code) => code in CITING);

/** A real check was shown the owner's reasons, and may quote them in any words. One that was skipped saw nothing. */
function mayQuote({ tier, mode, codes }: Step): boolean {
  return (tier === 1 || tier === 2) && mode === "live" && codes.every((code) => effectOf(code) !== "owner");
}

function reasonsOf(step: Step, payee: string): Pick<Step, "reasons" | "reasonCodes"> {
  const { codes, reasons, reasonCodes } = step;
  if (citesOthers(step)) {
    if (reasonCodes?.length === reasons.length) {
      return { reasonCodes, reasons: reasonCodes.map((code, at) => CITING[code]?.(payee) ?? reasons[at] ?? "") };
    }
    // 0.1.0 did not record which reason is whose, so none of its words can be shown.
    const told = codes.map((code) => CITING[code]?.(payee) ?? REST_OWNER_ONLY);
    return { reasonCodes: undefined, reasons: [...new Set(told)] };
  }
  if (step.name === SHARED_REVIEW) {
    const ending = step.outcome === "block" ? "did not pass" : "is over";
    return { reasonCodes, reasons: [`The review that it shared with another payment ${ending}.`] };
  }
  return mayQuote(step) ? { reasonCodes: undefined, reasons: [OWNER_ONLY] } : { reasonCodes, reasons };
}

/** The steps as the paying agent may see them: every code, and nothing of what any other payment was. */
export function stepsForAgent({ payeeGroup, details: { steps } }: Payment): Step[] {
  if (!steps.some(citesOthers)) return steps;
  return steps.map((step) => {
    const detail = Object.entries(step.detail ?? {}).filter(([key]) => !(key in CITING));
    return {
      ...step,
      ...reasonsOf(step, payeeGroup),
      detail: detail.length > 0 ? Object.fromEntries(detail) : undefined,
    };
  });
}
