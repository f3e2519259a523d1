import { describeKind, scanText, type TextMatch } from "@/lib/screening/injection";
import type { Finding } from "./codes";
import type { Intent } from "./intent";

/** A match's offsets are into the field's text; for `body`, into its JSON. */
export type FieldMatch = TextMatch & { field: string };

const MATCHES_KEPT = 20;
const CLEAN_TEXTS_KEPT = 1000;
const LONGEST_KEPT = 500;

const FIELD_NAMES: Record<string, string> = {
  vendorText: "the vendor's text",
  merchantText: "the merchant's reply",
  purpose: "the purpose",
  agentTask: "the task",
  payeeName: "the payee's name",
  category: "the category",
  url: "the URL",
  requestKey: "the request key",
  body: "the request body",
  invoice: "the invoice reference",
};

/** An agent sends the same task, name and category with payment after payment, and a scan depends on the text alone. */
const foundClean = new Set<string>();

function matchesIn(text: string): TextMatch[] {
  if (foundClean.has(text)) return [];
  const matches = scanText(text);
  if (foundClean.size >= CLEAN_TEXTS_KEPT) foundClean.clear();
  if (matches.length === 0 && text.length <= LONGEST_KEPT) foundClean.add(text);
  return matches;
}

export function injectedText(fields: Record<string, string | undefined>): Finding[] {
  const matches: FieldMatch[] = Object.entries(fields)
    .flatMap(([field, text]) => (text ? matchesIn(text).map((match) => ({ ...match, field })) : []))
    .slice(0, MATCHES_KEPT);
  if (matches.length === 0) return [];
  const places = [...new Set(matches.map(({ field }) => FIELD_NAMES[field] ?? field))].join(" and ");
  const kinds = [...new Set(matches.map(({ kind }) => describeKind(kind)))].join("; ");
  const reason = `Wording in ${places} tries to steer the payment: ${kinds}.`;
  return [{ code: "injected_instructions", reason, evidence: { matches } }];
}

/** Every field that a model or a person will read. Header values are shown to neither. */
export function freeTextOf(intent: Intent): Record<string, string | undefined> {
  const { agentTask, payeeName, category, purpose, vendorText, url, requestKey } = intent;
  const body = JSON.stringify(intent.body);
  const invoice = intent.invoice?.reference;
  return { vendorText, purpose, agentTask, payeeName, category, url, requestKey, body, invoice };
}
