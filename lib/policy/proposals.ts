import { TripwireError } from "@/lib/core/errors";
import type { KnownPayees } from "@/lib/ladder/known-payees";
import { parsePolicy } from "@/lib/ladder/policy";
import type { Store } from "@/lib/ledger/store";
import { toUsd } from "@/lib/core/money/usd";
import { type BareHosts, parsePayee } from "@/lib/screening/payee";
import type { PolicyCompiler } from "./compiler";
import { applyEdit, type PayeeAction } from "./edits";
import { draftFrom } from "./english/draft";
import { splitSentences } from "./english/sentences";
import { whyNoEffect } from "./no-effect";
import { currentVersion, findVersion } from "./versions";
import { type Preview, requireBase, savePreview } from "./previews";
import { rulesOf } from "./rules";
import { findShadowDraft } from "./shadow-draft";

const MAX_SENTENCES = 100;

export interface EnglishRequest {
  text: string;
  compiler: PolicyCompiler;
  /** Those that a sentence may name. */
  agents: string[];
  bareHosts: BareHosts;
  approved?: KnownPayees;
}

export async function previewEnglish(
  store: Store,
  { text, compiler, agents, bareHosts, approved }: EnglishRequest,
): Promise<Preview> {
  const sentences = splitSentences(text);
  if (sentences.length === 0 || sentences.length > MAX_SENTENCES) {
    throw new TripwireError(
      "invalid_request",
      `Write from 1 to ${MAX_SENTENCES} sentences, such as "Block spam.example."`,
    );
  }
  const base = await currentVersion(store.db.read);
  const vocabulary = { policy: base.policy, agents };
  const startedAt = performance.now();
  const { readings, costMicros } = await compiler.compile(sentences, vocabulary);
  const { said, ...draft } = draftFrom(sentences, readings, { ...vocabulary, bareHosts, approved });
  const latencyMs = Math.round(performance.now() - startedAt);
  const account = { text, compiler: compiler.name, mode: compiler.mode, costUsd: toUsd(costMicros), latencyMs };
  return savePreview(store, base, { origin: "english", sentences: said, ...draft, ...account });
}

/** A whole policy, from the form or a file. `baseVersion` is the one that its author was looking at. */
export async function previewPolicy(
  store: Store,
  input: unknown,
  bareHosts: BareHosts,
  baseVersion?: number,
): Promise<Preview> {
  const policy = parsePolicy(input, bareHosts);
  return savePreview(store, await requireBase(store.db.read, baseVersion), { origin: "policy", policy });
}

export async function previewPayeeAction(
  store: Store,
  text: string,
  action: PayeeAction,
  bareHosts: BareHosts,
): Promise<Preview> {
  const parsed = parsePayee(text, bareHosts);
  if ("problem" in parsed) throw new TripwireError("invalid_request", `The payee ${parsed.problem}`);
  const base = await currentVersion(store.db.read);
  const edit = { kind: "payee", action, payee: parsed.payee.id } as const;
  const problem = whyNoEffect(edit, base.policy);
  if (problem) throw new TripwireError("invalid_request", problem);
  const draft = structuredClone(base.policy);
  applyEdit(draft, edit);
  return savePreview(store, base, { origin: "policy", policy: parsePolicy(draft, "any") });
}

export async function previewRemoval(store: Store, key: string): Promise<Preview> {
  const base = await currentVersion(store.db.read);
  const rule = rulesOf(base.policy).get(key);
  if (!rule) throw new TripwireError("not_found", "No rule in force has that key. Reload the list of rules.");
  if (!rule.remove)
    throw new TripwireError("invalid_request", `${rule.label} cannot be removed. Change its value instead.`);
  const draft = structuredClone(base.policy);
  rule.remove(draft);
  return savePreview(store, base, { origin: "removal", policy: parsePolicy(draft, "any") });
}

export async function previewRollback(store: Store, version: number): Promise<Preview> {
  const earlier = await findVersion(store.db.read, version);
  if (!earlier) throw new TripwireError("not_found", `There is no policy version ${version}.`);
  const { policy, sentences } = earlier;
  const base = await currentVersion(store.db.read);
  return savePreview(store, base, { origin: "rollback", restores: version, policy, sentences });
}

/** Against the policy now in force, so that whatever promoting would undo is in the diff. */
export async function previewPromotion(store: Store): Promise<Preview> {
  const shadow = await findShadowDraft(store.db.read);
  if (!shadow) throw new TripwireError("not_found", "No draft is running as a shadow. Start one from a preview.");
  const { policy, sentences } = shadow;
  return savePreview(store, await currentVersion(store.db.read), { origin: "shadow", policy, sentences });
}
