import { memoize } from "@/lib/core/memoize";
import { foldAgentId, sameAgent } from "@/lib/ladder/agent-id";
import { type SQL, sql, type SQLWrapper } from "drizzle-orm";

function globOf(letter: string): string {
  const capital = letter.toUpperCase();
  if (capital !== letter && sameAgent(capital, letter)) return `[${letter}${capital}]`;
  return "*?[".includes(letter) ? `[${letter}]` : letter;
}

/** A GLOB pattern that matches every spelling of this agent's id. */
export const agentGlob = memoize((agentId) => Array.from(foldAgentId(agentId), globOf).join(""));

/** For a prepared statement, whose `agent` is an `agentGlob`. Without the plus, SQLite would plan it anew for each value. */
export function matchesAgent(column: SQLWrapper): SQL {
  return sql`${column} glob +${sql.placeholder("agent")}`;
}

/** `sameAgent` in SQL. NOCASE can use an index, but knows only ASCII. */
export function isAgent(column: SQLWrapper, agentId: string): SQL {
  return /^\p{ASCII}*$/u.test(agentId)
    ? sql`${column} = ${agentId} collate nocase`
    : sql`${column} glob ${agentGlob(agentId)}`;
}
