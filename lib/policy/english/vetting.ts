import type { KnownPayees } from "@/lib/ladder/known-payees";
import type { Reading, Vocabulary } from "@/lib/policy/compiler";
import type { Edit } from "@/lib/policy/edits";
import { whyNoEffect } from "@/lib/policy/no-effect";
import { findAgent } from "@/lib/policy/names";
import { type BareHosts, parsePayee } from "@/lib/screening/payee";
import { inventionIn } from "./grounding";
import type { Slotter } from "./slots";

/** A sentence is expressed whole, or not at all. */
export type Vetted = { edits: Edit[] } | { reason: string };

export interface Context extends Vocabulary {
  bareHosts: BareHosts;
  /** Payees that are known through an approved payment, and not through the policy. */
  approved?: KnownPayees;
}

const MAX_REASON = 300;
const MAX_NAMED_AGENTS = 20;

const quoted = (text: string): string => JSON.stringify(text.slice(0, 100));

function withRealNames(edit: Edit, { agents, bareHosts }: Context): Edit | string {
  let real = edit;
  if ("agent" in real && real.agent !== null && real.agent !== "*") {
    const agent = findAgent(real.agent, agents);
    const known =
      agents.length > 0
        ? `The known agents are ${agents.slice(0, MAX_NAMED_AGENTS).join(", ")}.`
        : "Add one on the Agents page.";
    if (!agent) return `${quoted(real.agent)} is an unknown agent. ${known}`;
    real = { ...real, agent };
  }
  if ("payee" in real && real.payee !== null && !("per" in real && ["*", "unlisted"].includes(real.payee))) {
    const parsed = parsePayee(real.payee, bareHosts);
    if ("problem" in parsed) return `${quoted(real.payee)} ${parsed.problem}`;
    real = { ...real, payee: parsed.payee.id };
  }
  return real;
}

function forEveryAgent(edit: Edit, agents: string[]): Edit[] {
  if ("per" in edit || !("agent" in edit) || edit.agent !== "*") return [edit];
  const named = agents.map((agent) => ({ ...edit, agent }));
  // The policy can ask a mandate of agents that do not exist yet. Lifting it must also lift each agent's own.
  if (edit.kind === "agent_mandate") return edit.required ? [edit] : [edit, ...named];
  return named;
}

/** "Never ask me under 10 cents" already holds when small change reaches $2. Lowering it would bring more questions. */
function isWithinSmallChange(edit: Edit, sentence: string, { policy }: Context): boolean {
  if (edit.kind !== "set" || edit.setting !== "smallChange.underUsd" || edit.value === null) return false;
  return edit.value <= (policy.smallChange?.underUsd ?? -1) && !/\b(?:small change|only)\b/i.test(sentence);
}

/** Holds whatever a compiler said about one sentence against the sentence itself and the real agents. */
export function vetReadings(sentence: string, readings: Reading[], context: Context, slot: Slotter): Vetted {
  const [reading, ...more] = readings;
  if (!reading) return { reason: "The compiler skipped this sentence. Try it again, on its own." };
  if (more.length > 0)
    return { reason: "The compiler gave more than one answer for this sentence. Try it again, on its own." };
  if (reading.reason || reading.edits.length === 0) {
    return { reason: reading.reason?.slice(0, MAX_REASON) || "The compiler found no rule in it." };
  }
  const slotted = slot(sentence);
  const edits: Edit[] = [];
  for (const proposed of reading.edits) {
    const edit = withRealNames(proposed, context);
    if (typeof edit === "string") return { reason: edit };
    const invention = inventionIn(edit, sentence, slotted);
    if (invention)
      return { reason: `The compiler proposed ${invention}, which is not in this sentence, so none of it is applied.` };
    const reason = whyNoEffect(edit, context.policy, context.approved);
    if (reason) return { reason };
    edits.push(...forEveryAgent(edit, context.agents));
  }
  if (edits.length === 0) return { reason: "There are no agents yet. Add one on the Agents page." };
  return { edits: edits.filter((edit) => !isWithinSmallChange(edit, sentence, context)) };
}
