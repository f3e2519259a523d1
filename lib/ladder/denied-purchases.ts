import type { CodeTable } from "./codes";
import type { Rule } from "./facts";
import { phraseFor } from "./keywords";

export const codes = {
  purchase_denied: {
    effect: "block",
    label: "A kind of purchase that you forbid",
    when: "Its words match one of `deniedPurchases`",
  },
} satisfies CodeTable;

/** It reads the agent's own description, so it stops a mistake and not a lie. */
const deniedPurchase: Rule = ({ candidate: { intent }, rules: { policy } }) => {
  if (!policy.deniedPurchases?.length) return [];
  const kind = phraseFor(intent, policy.deniedPurchases);
  return kind === undefined ? [] : [{ code: "purchase_denied", reason: `The policy forbids buying ${kind}.` }];
};

export const checks: Rule[] = [deniedPurchase];
