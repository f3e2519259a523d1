import { type Code, effectOf } from "@/lib/ladder/codes";
import type { Step } from "./schema";

/** The rules that compare a payment with every agent's others. Their evidence is the owner's alone. */
const COMPARING: Code[] = ["duplicate_charge", "split_payment", "unusual_amount", "repeat_of_unknown"];

/** Takes the others' ids, times and sums out of those rules' reasons. */
const WITHHELD: [RegExp, string][] = [
  [/(?<=was already sent or requested) .*/, " a short while ago."],
  [/^\d+ (unreviewed payments to \S+) .*;/, "Together, the recent $1 reach the line;"],
  [/(?<=is far too much for \S+): .*/, "."],
  [/\bpi_[0-9a-z]+/g, "another payment"],
];

const OWNER_ONLY = "Its reasons may cite other payments, so only the owner sees them.";

function plainly(reason: string): string {
  return WITHHELD.reduce((text, [pattern, words]) => text.replace(pattern, words), reason);
}

/** The steps as the paying agent may see them: every code, and nothing of what any other payment was. */
export function stepsForAgent(steps: Step[]): Step[] {
  const compared = steps.some(({ codes }) => codes.some((code) => COMPARING.includes(code)));
  if (!compared) return steps;
  return steps.map((step) => {
    // A real check was shown the owner's reasons, and may quote them in any words.
    const mayQuote =
      (step.tier === 1 || step.tier === 2) &&
      step.mode === "live" &&
      step.codes.every((code) => effectOf(code) !== "owner");
    const detail = Object.entries(step.detail ?? {}).filter(([key]) => !COMPARING.some((code) => code === key));
    return {
      ...step,
      reasons: mayQuote ? [OWNER_ONLY] : step.reasons.map(plainly),
      detail: detail.length > 0 ? Object.fromEntries(detail) : undefined,
    };
  });
}
