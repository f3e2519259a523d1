import { distance } from "fastest-levenshtein";
import { listAgentKeys } from "@/lib/identity/agent-keys";
import type { Gate } from "@/lib/identity/gate";
import { distinctAgents } from "@/lib/ladder/agent-id";
import type { RulesInForce } from "@/lib/policy/in-force";
import { listStandings } from "@/lib/safety/agent-standing";

/** Every agent that a rule may name: those in the policy, those with a key, and those that have sent a payment. */
export async function knownAgentIds(gate: Gate & { rules: RulesInForce }): Promise<string[]> {
  const { read } = gate.db;
  const [{ policy }, keys, seen] = await Promise.all([gate.rules.read(read), listAgentKeys(gate), listStandings(read)]);
  // Agents match in any case, and the policy's spelling wins.
  return distinctAgents([...Object.keys(policy.agents), ...[...keys, ...seen].map(({ agentId }) => agentId)]);
}

const MOST_SLIPS = 3;

/** The agents that hold what was typed. Where none does, those that it may be a slip for, the likeliest first. */
export function agentsLike(typed: string, agents: string[]): string[] {
  const text = typed.toLowerCase();
  const slips = (agent: string): number => distance(agent.toLowerCase(), text);
  const holding = agents.filter((agent) => agent.toLowerCase().includes(text));
  const like = holding.length > 0 ? holding : agents.filter((agent) => slips(agent) <= MOST_SLIPS);
  return like.sort((a, b) => slips(a) - slips(b));
}
