import { and, eq, gt, inArray } from "drizzle-orm";
import type { Micros } from "@/lib/core/money/usd";
import { DAY, spanOf } from "@/lib/core/time";
import { pageOf } from "@/lib/db/paging";
import { tallies } from "@/lib/db/schema/payments";
import { agentStandings } from "@/lib/db/schema/safety";
import type { Sql } from "@/lib/db/sql";
import { type AgentKey, listAgentKeys } from "@/lib/identity/agent-keys";
import type { Gate } from "@/lib/identity/gate";
import type { RulesInForce } from "@/lib/policy/in-force";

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

/** SQLite's order, which is by UTF-8 bytes. JavaScript's differs, and a page would skip agents. */
function byBytes(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

/** Naming each day lets the index go straight to these agents, however many others there are. */
function paidThisMonth(db: Sql, agentIds: string[], now: number): Promise<(typeof tallies.$inferSelect)[]> {
  const { startsAt, endsAt } = spanOf("month", now);
  const days = Array.from({ length: (endsAt - startsAt) / DAY }, (_, day) => startsAt + day * DAY);
  return db
    .select()
    .from(tallies)
    .where(and(eq(tallies.name, "agent_day"), inArray(tallies.bucket, days), inArray(tallies.key, agentIds)));
}

/** Every agent that has a key, has rules in the policy or has asked to pay, by name. */
export async function listAgents(
  gate: Gate & { rules: RulesInForce },
  cursor = "",
): Promise<{ agents: AgentSummary[]; nextCursor: string | null }> {
  const db = gate.db.read;
  const [keys, { policy }, standings] = await Promise.all([
    listAgentKeys(gate),
    gate.rules.read(db),
    db
      .select()
      .from(agentStandings)
      .where(gt(agentStandings.agentId, cursor))
      .orderBy(agentStandings.agentId)
      .limit(PAGE_SIZE + 1),
  ]);
  const names = new Set([...keys, ...standings].map(({ agentId }) => agentId).concat(Object.keys(policy.agents)));
  const remaining = [...names].filter((name) => byBytes(name, cursor) > 0).sort(byBytes);
  const { items: page, nextCursor } = pageOf(remaining, PAGE_SIZE, (name) => name);

  const now = gate.clock.now();
  const paid = await paidThisMonth(db, page, now);
  const agents = page.map((agentId): AgentSummary => {
    const {
      lastSeenAt = null,
      pausedAt = null,
      pauseReason = null,
    } = standings.find((row) => row.agentId === agentId) ?? {};
    const days = paid.filter(({ key }) => key === agentId);
    return {
      agentId,
      todayMicros: days.find(({ bucket }) => bucket === spanOf("day", now).startsAt)?.micros ?? 0,
      monthMicros: days.reduce((sum, { micros }) => sum + micros, 0),
      lastSeenAt,
      pausedAt,
      pauseReason,
      keys: keys.filter((key) => key.agentId === agentId),
    };
  });
  return { agents, nextCursor };
}
