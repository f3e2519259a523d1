/** An intent that the demo policy passes at tier 0, with any fields replaced. */
export function anIntent(fields: Record<string, unknown> = {}) {
  return {
    agentId: "research-agent",
    agentTask: "Search the web for facts about tidal power",
    payee: "searchapi.example",
    payeeName: "SearchAPI",
    amountUsd: 0.1,
    category: "data API",
    purpose: "One web search about tidal power",
    ...fields,
  };
}
