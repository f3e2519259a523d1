import type { z } from "zod";
import { type Policy, policySchema } from "@/lib/ladder/policy";
import type { Reading } from "@/lib/policy/compiler";
import { diffPolicies, type Sentences } from "@/lib/policy/diff";
import { applyEdit, claimsOf, type Edit } from "@/lib/policy/edits";
import { settingAt } from "@/lib/policy/settings";
import { mayQualify } from "./sentences";
import { slotter } from "./slots";
import { type Context, type Vetted, vetReadings } from "./vetting";

export interface Unsupported {
  sentence: string;
  reason: string;
}

/** Every sentence is in exactly one place: beside a changed rule, in `alreadyInForce`, or in `unsupported`. */
export interface Draft {
  policy: Policy;
  /** By the key of each rule that a sentence adds, changes or removes. */
  said: Sentences;
  alreadyInForce: string[];
  unsupported: Unsupported[];
}

const CONDITION_LOST = "It loosens the policy, and the next sentence seems to limit it in a way that is not expressed.";

/** Nothing says which of two contradicting sentences the owner meant, so neither is taken. */
function refuseContradictions(vetted: Vetted[]): Vetted[] {
  const claims = vetted.map((entry) => ("edits" in entry ? entry.edits.flatMap(claimsOf) : []));
  const values = new Map<string, Set<unknown>>();
  for (const [subject, value] of claims.flat()) values.set(subject, (values.get(subject) ?? new Set()).add(value));
  const reason = "It contradicts another part of the text. Keep the one you mean.";
  return vetted.map((entry, index) =>
    claims[index]?.some(([subject]) => values.get(subject)?.size !== 1) ? { reason } : entry,
  );
}

function explain({ issues }: z.ZodError): string {
  const reasons = issues.map(({ path, message }) => {
    const label = settingAt(path.join("."))?.label.toLowerCase();
    if (label) return `The ${label} ${/^(?:is|must) /.test(message) ? message : `is out of range (${message})`}.`;
    return path[0] === "knownPayees" ? `${message}.` : `A value is out of range: ${message}.`;
  });
  return [...new Set(reasons)].slice(0, 3).join(" ");
}

function tryEdits(policy: Policy, edits: Edit[], schema: z.ZodType<Policy>): Policy | string {
  const draft = structuredClone(policy);
  for (const edit of edits) applyEdit(draft, edit);
  const parsed = schema.safeParse(draft);
  if (!parsed.success) return explain(parsed.error);
  const tooHigh = edits.some((edit) => edit.kind === "agent_cap" && (edit.maxUsd ?? 0) > draft.allowanceUsd);
  return tooHigh ? `That cap is above the allowance of $${draft.allowanceUsd}.` : parsed.data;
}

/** Builds the policy that the sentences ask for, from the readings that survive every check. */
export function draftFrom(sentences: string[], readings: Reading[], context: Context): Draft {
  const slot = slotter(context);
  const about = (index: number): Reading[] => readings.filter((reading) => reading.index === index);
  const vetted = refuseContradictions(
    sentences.map((sentence, index) => vetReadings(sentence, about(index), context, slot)),
  );
  const entries: (Unsupported & { edits?: Edit[] })[] = vetted.map((entry, index) => ({
    sentence: sentences[index] ?? "",
    reason: "",
    ...entry,
  }));
  const draft: Draft = { policy: context.policy, said: {}, alreadyInForce: [], unsupported: [] };
  const schema = policySchema(context.bareHosts);

  // A sentence that fails may pass once a later one has raised the allowance, so those left are tried again.
  for (let progressed = true; progressed;) {
    progressed = false;
    for (const [index, entry] of entries.entries()) {
      if (!entry.edits) continue;
      const result = tryEdits(draft.policy, entry.edits, schema);
      entry.reason = typeof result === "string" ? result : "";
      if (typeof result === "string") continue;
      const changes = diffPolicies(draft.policy, result);
      // Without its condition a restriction is only stricter than asked, but a permission is wider.
      const qualified = "reason" in (vetted[index + 1] ?? {}) && mayQualify(sentences[index + 1] ?? "");
      if (qualified && changes.some(({ loosens }) => loosens)) {
        entry.reason = CONDITION_LOST;
        continue;
      }
      if (changes.length === 0) draft.alreadyInForce.push(entry.sentence);
      else draft.policy = result;
      for (const { key } of changes) draft.said[key] = entry.sentence;
      [entry.edits, progressed] = [undefined, true];
    }
  }

  draft.unsupported = entries.filter(({ reason }) => reason).map(({ sentence, reason }) => ({ sentence, reason }));
  if (readings.some(({ index }) => sentences[index] === undefined)) {
    draft.unsupported.push({
      sentence: "(not in your text)",
      reason: "The compiler answered for a sentence that you did not write. That answer is ignored.",
    });
  }
  return draft;
}
