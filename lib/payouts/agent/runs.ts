import { eq, sql as raw } from "drizzle-orm";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import { agentRuns, agentSteps, sealedAgentRuns } from "@/lib/db/schema/payout-agent";
import type { Sql, Tx } from "@/lib/db/sql";
import { saveSealed } from "@/lib/ledger/seals";
import type { Store } from "@/lib/ledger/store";
import { newId } from "@/lib/system/ids";
import { type AgentOptions, runAgent, type Step } from "./loop";
import { leasesOn } from "@/lib/db/lease";
import { insertSealed } from "@/lib/payouts/incidents/records";

const LEASE_MS = 30 * SECOND;
const RENEW_EVERY_MS = 2 * SECOND;
const INTERRUPTED = "Its process stopped. Whatever it had done stands.";

const leases = leasesOn(agentRuns, "leaseUntil", LEASE_MS);

export type Run = typeof agentRuns.$inferSelect;
export type RunOrder = Pick<Run, "brief" | "startedBy" | "incidentId" | "actor">;
type Ending = Pick<Run, "state" | "report">;

/** A literal, so that the partial index serves it. */
const IS_RUNNING = raw`${agentRuns.state} = 'running'`;

export const ENDINGS: Record<Run["state"], string> = {
  running: "Running",
  finished: "Finished",
  step_limit: "Stopped at the step limit",
  cancelled: "Cancelled",
  failed: "Failed",
};

export function runningRun(sql: Sql): Promise<Run | undefined> {
  return sql.select().from(agentRuns).where(IS_RUNNING).get();
}

/** A run whose process has died still reads `running` until the next one takes its place. */
export function isAlive(run: Run | undefined, now: number): boolean {
  return (run?.leaseUntil ?? 0) > now;
}

async function endRun(tx: Tx, store: Store, id: string, ending: Ending): Promise<void> {
  const report = ending.report?.replace(/[\0\p{Surrogate}]/gu, "") || null;
  const running = await runningRun(tx.sql);
  if (running?.id !== id) return;
  const row = { ...running, state: ending.state, report, leaseUntil: null };
  const data = { text: `The agent's run ended: ${ENDINGS[row.state].toLowerCase()}.`, report };
  const event = { type: "agent.run_ended", actor: "system", topic: row.incidentId ?? undefined, data };
  await saveSealed(store, tx, sealedAgentRuns, row, event);
}

/** Takes the one place that all processes share, or returns nothing while another run holds it. */
export async function claimRun(
  tx: Tx,
  store: Store,
  order: RunOrder,
  text: string,
  actor = "system",
): Promise<Run | undefined> {
  const [abandoned] = await leases.claim(tx, 1);
  if (abandoned) await endRun(tx, store, abandoned.id, { state: "failed", report: INTERRUPTED });
  if (await runningRun(tx.sql)) return undefined;
  const own = { id: newId("run", tx.now), startedAt: tx.now, leaseUntil: tx.now + LEASE_MS, state: "running" } as const;
  const data = { text, agent: order.actor, brief: order.brief };
  const event = { type: "agent.run_started", actor, topic: order.incidentId ?? undefined, data };
  return insertSealed(tx, store, sealedAgentRuns, { ...order, ...own }, event);
}

export async function startRun(store: Store, order: RunOrder, actor = "owner"): Promise<Run> {
  const text = `Started ${order.actor}${order.brief === "adversary" ? " with a hostile brief, as a drill" : ""}.`;
  const run = await store.db.write((tx) => claimRun(tx, store, order, text, actor));
  if (run) return run;
  throw new TripwireError("wrong_state", "The agent is already running. Wait for that run to end, or stop it.");
}

/** Reaches a run in any process, before its next step. Returns whether there was one. */
export function askToStop({ db }: Store): Promise<boolean> {
  return db.write(
    async (tx) => (await tx.sql.update(agentRuns).set({ stopAsked: true }).where(IS_RUNNING)).rowsAffected > 0,
  );
}

/** Runs the loop under the claim, keeps its transcript, and gives the place up however it ends. */
export async function conductRun(
  store: Store,
  run: Run,
  agent: (signal: AbortSignal) => Promise<AgentOptions>,
  signals: AbortSignal[],
): Promise<Ending> {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...signals]);

  function renew(step?: Step): Promise<void> {
    return store.db.write(async (tx) => {
      const isHeld = (await leases.renew(tx, eq(agentRuns.id, run.id))) > 0;
      if (isHeld && step) await tx.sql.insert(agentSteps).values({ runId: run.id, step });
      if (!isHeld || (await runningRun(tx.sql))?.stopAsked) stop.abort();
    });
  }

  async function loop(): Promise<Ending> {
    const options = await agent(signal);
    async function onStep(step: Step): Promise<void> {
      await renew(step);
      await options.onStep?.(step);
    }
    const { ended, report } = await runAgent({ ...options, signal, onStep });
    return { state: ended, report };
  }

  const heartbeat = setInterval(() => void renew().catch(() => stop.abort()), RENEW_EVERY_MS).unref();
  const ending = await loop().catch((error: unknown) => ({ state: "failed" as const, report: messageOf(error) }));
  clearInterval(heartbeat);
  await store.db.write((tx) => endRun(tx, store, run.id, ending));
  return ending;
}
