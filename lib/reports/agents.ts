import type { Micros } from "@/lib/core/money/usd";
import { spanOf } from "@/lib/core/time";
import { pageOf } from "@/lib/db/paging";
import { tallies } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import { type AgentKey, listAgentKeys } from "@/lib/identity/agent-keys";
import type { Gate } from "@/lib/identity/gate";
import { distinctAgents, foldAgentId, sameAgent } from "@/lib/ladder/agent-id";
import type { RulesInForce } from "@/lib/policy/in-force";
import { standingsByAgent } from "@/lib/safety/agent-standing";
import { sql } from "drizzle-orm";
import { SUMS, talliedIn } from "./sums";

const PAGE_SIZE = 50;

export interface AgentSummary {
  agentId: string;
  todayMicros: Micros;
  monthMicros: Micros;
  lastSeenAt: number | null;
  pausedAt: number | null;
  pauseReason: string | null;
  keys: AgentKey[];
}

/** What each spelling of an agent has paid today and this month. */
function paidThisMonth(db: Sql, now: number): Promise<{ key: string; today: Micros; month: Micros }[]> {
  const today = sql<number>`sum(iif(${tallies.bucket} = ${spanOf("day", now).startsAt}, ${tallies.micros}, 0))`;
  return db
    .select({ key: tallies.key, today, month: SUMS.micros })
    .from(tallies)
    .where(talliedIn("agent_day", spanOf("month", now)))
    .groupBy(tallies.key);
}

/** Every agent that has a key, has rules in the policy or has asked to pay, by name. */
export async function listAgents(
  gate: Gate & { rules: RulesInForce },
  cursor = "",
): Promise<{ agents: AgentSummary[]; nextCursor: string | null }> {
  const db = gate.db.read;
  const [keys, { policy }, standings, paid] = await Promise.all([
    listAgentKeys(gate),
    gate.rules.read(db),
    standingsByAgent(db),
    paidThisMonth(db, gate.clock.now()),
  ]);
  const named = [...keys, ...standings.values()].map(({ agentId }) => agentId);
  const remaining = distinctAgents([...named, ...Object.keys(policy.agents)]).filter((name) => name > cursor);
  const { items: page, nextCursor } = pageOf(remaining.sort(), PAGE_SIZE, (name) => name);

  const agents = page.map((agentId): AgentSummary => {
    const { lastSeenAt = null, pausedAt = null, pauseReason = null } = standings.get(foldAgentId(agentId)) ?? {};
    const spent = paid.filter(({ key }) => sameAgent(key, agentId));
    return {
      agentId,
      todayMicros: spent.reduce((sum, { today }) => sum + today, 0),
      monthMicros: spent.reduce((sum, { month }) => sum + month, 0),
      lastSeenAt,
      pausedAt,
      pauseReason,
      keys: keys.filter((key) => sameAgent(key.agentId, agentId)),
    };
  });
  return { agents, nextCursor };
}
