import { foldAgentId, sameAgent } from "@/lib/ladder/agent-id";
import { type SQL, sql, type SQLWrapper } from "drizzle-orm";

function globOf(letter: string): string {
  const capital = letter.toUpperCase();
  if (capital !== letter && sameAgent(capital, letter)) return `[${letter}${capital}]`;
  return "*?[".includes(letter) ? `[${letter}]` : letter;
}

/** A GLOB pattern that matches every spelling of this agent's id, for a prepared statement. */
export function agentGlob(agentId: string): string {
  return Array.from(foldAgentId(agentId), globOf).join("");
}

/** `sameAgent` in SQL. NOCASE can use an index, but knows only ASCII. */
export function isAgent(column: SQLWrapper, agentId: string): SQL {
  return /^\p{ASCII}*$/u.test(agentId)
    ? sql`${column} = ${agentId} collate nocase`
    : sql`${column} glob ${agentGlob(agentId)}`;
}
