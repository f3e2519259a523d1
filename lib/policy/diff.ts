import { canonicalJson } from "@/lib/core/json";
import { foldAgentId } from "@/lib/ladder/agent-id";
import type { Policy } from "@/lib/ladder/policy";
import { payeeOf } from "@/lib/screening/payee";
import { keyOf, type Rule, rulesOf } from "./rules";
import type { Sense } from "./settings";

export interface Change {
  key: string;
  label: string;
  /** Null when the rule did not exist, or no longer will. */
  before: string | null;
  after: string | null;
  /** Whether some payment could get further than it does today. */
  loosens: boolean;
  /** The owner's words that asked for it. */
  sentence?: string;
}

/** The owner's sentence for each rule that has one, by the rule's key. */
export type Sentences = Record<string, string>;

type Value = Rule["value"] | undefined;

function onlyDropsItems(before: Value, after: Value): boolean {
  return Array.isArray(before) && Array.isArray(after) && after.every((item) => before.includes(item));
}

function loosens(sense: Sense, before: Value, after: Value): boolean {
  switch (sense) {
    case "ceiling":
      return Number(after ?? Infinity) > Number(before ?? Infinity);
    case "leeway":
      return Number(after ?? 0) > Number(before ?? 0);
    case "floor":
      return Number(after ?? -Infinity) < Number(before ?? -Infinity);
    case "grant":
      return after !== undefined;
    case "restriction":
      return after === undefined;
    case "only":
      return before !== undefined && !onlyDropsItems(before, after);
    case "unsure":
      return !onlyDropsItems(before, after);
    case "neutral":
      return false;
  }
}

function changedRules(before: Policy, after: Policy, sentences: Sentences): Change[] {
  const [old, next] = [rulesOf(before), rulesOf(after)];
  const denied = new Set(after.denyList);
  return [...new Map([...next, ...old])].flatMap(([key, { label, sense, refines }]): Change[] => {
    const [was, is] = [old.get(key), next.get(key)];
    if (canonicalJson(was?.value) === canonicalJson(is?.value)) return [];
    // Whatever a payee's entry said stops mattering once the payee is blocked.
    const moot = refines !== undefined && payeeOf(refines).coveredBy.some((name) => denied.has(name));
    const looser = !moot && loosens(sense, was?.value, is?.value);
    return [
      { key, label, before: was?.text ?? null, after: is?.text ?? null, loosens: looser, sentence: sentences[key] },
    ];
  });
}

export function diffPolicies(before: Policy, after: Policy, sentences: Sentences = {}): Change[] {
  const changes = changedRules(before, after, sentences);
  // An agent without rules binds nothing, yet adding or dropping one is a change that the owner should see.
  const listings = Object.keys({ ...before.agents, ...after.agents }).flatMap((agent): Change[] => {
    const key = keyOf("agents", foldAgentId(agent));
    const [was = null, is = null] = [before, after].map(({ agents }) =>
      Object.hasOwn(agents, agent) ? "listed" : null,
    );
    if (was === is || changes.some((change) => change.key.startsWith(`${key}/`))) return [];
    return [{ key, label: agent, before: was, after: is, loosens: false, sentence: sentences[key] }];
  });
  return [...changes, ...listings];
}

/** The sentences of the next version: an old one stays beside its rule until the rule changes. */
export function sentencesAfter(
  base: { policy: Policy; sentences: Sentences },
  next: Policy,
  said: Sentences,
): Sentences {
  const changed = new Set(diffPolicies(base.policy, next).map(({ key }) => key));
  const kept = Object.entries(base.sentences).filter(([key]) => !changed.has(key));
  const remaining = rulesOf(next);
  return Object.fromEntries([...kept, ...Object.entries(said)].filter(([key]) => remaining.has(key)));
}

export function describeChange({ label, before, after }: Change): string {
  if (before === null) return `${label}: ${after}`;
  return after === null ? `${label}: ${before} (removed)` : `${label}: ${before} → ${after}`;
}
