/** Only a pair of letters that turn into each other, such as Ä and ä, counts as one. SQL can then match the same way. */
function foldLetter(capital: string): string {
  const small = capital.toLowerCase();
  return small.toUpperCase() === capital ? small : capital;
}

/** An agent's id is kept as it was spelled and compared in this form, so `Ops-Agent` is `ops-agent` to every limit. */
export function foldAgentId(agentId: string): string {
  if (agentId === agentId.toLowerCase()) return agentId;
  return agentId.replace(/\p{Lu}/gu, foldLetter);
}

export function sameAgent(a: string, b: string): boolean {
  return foldAgentId(a) === foldAgentId(b);
}

/** Each agent once, in the first of its spellings. */
export function distinctAgents(agentIds: string[]): string[] {
  const spellings = new Map<string, string>();
  for (const agentId of agentIds) spellings.set(foldAgentId(agentId), spellings.get(foldAgentId(agentId)) ?? agentId);
  return [...spellings.values()];
}
