import { describeKind, scanText, type TextMatch } from "@/lib/screening/injection";
import type { Finding } from "./codes";
import type { Intent } from "./intent";

/** A match's offsets are into the field's text; for `body`, into its JSON. */
export type FieldMatch = TextMatch & { field: string };

const MATCHES_KEPT = 20;

export function injectedText(fields: Record<string, string | undefined>): Finding[] {
  const matches: FieldMatch[] = Object.entries(fields)
    .flatMap(([field, text]) => (text ? scanText(text).map((match) => ({ ...match, field })) : []))
    .slice(0, MATCHES_KEPT);
  if (matches.length === 0) return [];
  const places = [...new Set(matches.map(({ field }) => field))].join(" and ");
  const kinds = [...new Set(matches.map(({ kind }) => describeKind(kind)))].join("; ");
  const reason = `Text in ${places} tries to steer the payment: ${kinds}.`;
  return [{ code: "injected_instructions", reason, evidence: { matches } }];
}

/** Every field that a model or a person will read. Header values are shown to neither. */
export function freeTextOf(intent: Intent): Record<string, string | undefined> {
  const { agentTask, payeeName, category, purpose, vendorText, url, requestKey } = intent;
  const body = intent.body === undefined ? undefined : JSON.stringify(intent.body);
  return { vendorText, purpose, agentTask, payeeName, category, url, requestKey, body, invoice: intent.invoice?.reference };
}
