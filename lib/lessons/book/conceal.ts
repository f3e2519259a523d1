import type { Intent } from "@/lib/ladder/intent";
import { type Lesson, REDACTED } from "@/lib/lessons/lesson";
import { finishesWithin } from "@/lib/lessons/time-limit";

const DESCRIPTIONS = ["agentTask", "payeeName", "category", "purpose", "vendorText"] as const;
/** What the merchant is sent. A payment that may still be made needs these as they are. */
const REQUEST = ["url", "headers", "body"] as const;
const LIMIT_MS = 50;

/** The intent as it may be stored once a redacting lesson has fired on it. */
export function concealed(intent: Intent, { pattern, severity }: Lesson): Intent {
  const fields = severity === "block" ? [...DESCRIPTIONS, ...REQUEST] : DESCRIPTIONS;
  const chosen = JSON.stringify(Object.fromEntries(fields.map((field) => [field, intent[field]])));
  const rewritten = (rewrite: (text: string) => string): Intent => ({
    ...intent,
    ...JSON.parse(chosen, (_key, value: unknown) => (typeof value === "string" ? rewrite(value) : value)),
  });
  let result = rewritten(() => REDACTED);
  finishesWithin(LIMIT_MS, () => {
    result = rewritten((text) => text.replace(new RegExp(pattern, "gi"), (match) => match && REDACTED));
  });
  return result;
}
