import { desc, getTableColumns, isNotNull } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import type { Micros } from "@/lib/core/money/usd";
import { cachedPerCommit } from "@/lib/db/commit-store";
import { batchedUpsertInto, prepared } from "@/lib/db/prepared";
import { agentStandings, sealedAgentStandings } from "@/lib/db/schema/safety";
import type { Awaitable, Sql, Tx } from "@/lib/db/sql";
import { agentGlob, matchesAgent } from "@/lib/identity/agent-match";
import type { Person } from "@/lib/identity/principal";
import { foldAgentId } from "@/lib/ladder/agent-id";
import type { Policy } from "@/lib/ladder/policy";
import type { EventDraft } from "@/lib/ledger/ledger";
import { recorderFor } from "@/lib/ledger/seals";
import type { Store } from "@/lib/ledger/store";
import { type Activity, forgiven, NO_ACTIVITY, trippedBreaker, withActivity } from "./breakers";

export type AgentStanding = typeof agentStandings.$inferSelect;

/** 0.1.0 kept a row for each spelling of an agent. The strictest comes first, and speaks for them all. */
const STRICTEST_FIRST = [desc(agentStandings.pausedAt), desc(agentStandings.reportedAt), agentStandings.agentId];

const selectStandings = prepared((db) =>
  db
    .select()
    .from(agentStandings)
    .where(matchesAgent(agentStandings.agentId))
    .orderBy(...STRICTEST_FIRST),
);
const standings = cachedPerCommit<AgentStanding | undefined>("agent standings");
const standingChanges = batchedUpsertInto(agentStandings, agentStandings.agentId);

export function standingWithin(tx: Tx, agentId: string): Awaitable<AgentStanding | undefined> {
  return standings.read(tx, foldAgentId(agentId), () => selectStandings(tx.sql).get({ agent: agentGlob(agentId) }));
}

/** What every agent that has asked to pay stands at, by its folded id. */
export async function standingsByAgent(db: Sql): Promise<Map<string, Omit<AgentStanding, "recent">>> {
  const { recent, ...columns } = getTableColumns(agentStandings);
  const rows = await db
    .select(columns)
    .from(agentStandings)
    .orderBy(...STRICTEST_FIRST);
  return new Map(rows.reverse().map((row) => [foldAgentId(row.agentId), row]));
}

export function listStandings(db: Sql, options: { pausedOnly?: boolean } = {}): Promise<AgentStanding[]> {
  const filter = options.pausedOnly ? isNotNull(agentStandings.pausedAt) : undefined;
  return db.select().from(agentStandings).where(filter).orderBy(agentStandings.agentId).limit(500);
}

async function save(store: Store, tx: Tx, standing: AgentStanding, event?: EventDraft): Promise<void> {
  if (event) await standingChanges.flush(tx);
  const record = event && (await recorderFor(store, tx, sealedAgentStandings, standing.agentId));
  standings.set(tx, foldAgentId(standing.agentId), standing);
  standingChanges.add(tx, standing.agentId, standing);
  if (record) await record(standing, event);
}

async function standingOrNew(store: Store, tx: Tx, agentId: string): Promise<AgentStanding> {
  const known = await standingWithin(tx, agentId);
  if (known) return known;
  const standing = { agentId, pausedAt: null, pauseReason: null, reportedAt: null, lastSeenAt: tx.now, recent: null };
  await save(store, tx, standing, { type: "agent.seen", actor: "system", data: { agentId } });
  return standing;
}

function activityOf({ recent }: AgentStanding): Activity {
  return (recent as Activity | null) ?? NO_ACTIVITY;
}

/** Feeds the breakers. Returns the reason when this is what pauses the agent. */
export async function noteActivity(
  store: Store,
  tx: Tx,
  { agentId, micros, blocks }: { agentId: string; micros: Micros; blocks: number },
  limits: Policy["autoPause"],
): Promise<string | undefined> {
  const before = await standingOrNew(store, tx, agentId);
  const recent = withActivity(activityOf(before), tx.now, micros, blocks);
  const standing = { ...before, recent, lastSeenAt: tx.now };
  const reason = before.pausedAt === null ? trippedBreaker(recent, limits, tx.now) : undefined;
  if (reason === undefined) await save(store, tx, standing);
  else {
    const event = { type: "agent.paused", actor: "system", data: { agentId, reason } };
    await save(store, tx, { ...standing, pausedAt: tx.now, pauseReason: reason }, event);
  }
  return reason;
}

export async function reportAgent(store: Store, tx: Tx, agentId: string, actor: string): Promise<void> {
  const standing = { ...(await standingOrNew(store, tx, agentId)), reportedAt: tx.now };
  await save(store, tx, standing, { type: "agent.reported", actor, data: { agentId } });
}

/** The agent reads its pause's reason, so the note goes only to the ledger. Pausing twice is harmless. */
export function pauseAgent(store: Store, agentId: string, by: Person, note?: string): Promise<void> {
  return store.db.write(async (tx) => {
    const before = await standingOrNew(store, tx, agentId);
    if (before.pausedAt !== null) return;
    const reason = `${by.name} paused it`;
    const event = { type: "agent.paused", actor: by.id, data: { agentId, reason, note } };
    await save(store, tx, { ...before, pausedAt: tx.now, pauseReason: reason }, event);
  });
}

export function unpauseAgent(store: Store, agentId: string, actor: string): Promise<void> {
  return store.db.write(async (tx) => {
    await standingChanges.flush(tx);
    const spellings = await selectStandings(tx.sql).all({ agent: agentGlob(agentId) });
    if (!spellings[0]?.pausedAt) throw new TripwireError("wrong_state", `${agentId} is not paused.`);
    // The last one saved is what the rest of this commit sees, and a report must not be lost from it.
    for (const before of spellings.sort((a, b) => (a.reportedAt ?? 0) - (b.reportedAt ?? 0))) {
      const standing = { ...before, pausedAt: null, pauseReason: null, recent: forgiven(activityOf(before), tx.now) };
      await save(store, tx, standing, { type: "agent.unpaused", actor, data: { agentId: before.agentId } });
    }
  });
}
