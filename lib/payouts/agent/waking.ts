import { eq, lte } from "drizzle-orm";
import { HOUR, SECOND } from "@/lib/core/time";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { pendingWakes } from "@/lib/db/schema/payout-agent";
import type { Sql, Tx } from "@/lib/db/sql";
import { latestEvents } from "@/lib/ledger/ledger";
import { caseFileIn } from "@/lib/payouts/incidents/case-file";
import type { Recommendation } from "@/lib/payouts/decide/recommendation";
import type { Payouts, Reaction } from "@/lib/payouts/context";
import { note } from "@/lib/payouts/incidents/records";
import { claimRun, type Run } from "./runs";

/** A failure arrives as two events, failed and then cancelled, and should be one run. */
export const DEBOUNCE_MS = 2 * SECOND;
const WAKES_PER_HOUR = { perIncident: 3, overall: 12 };
const MAX_CAUSES = 10;
const WAKE_TOPIC = "agent wakes";
const NOTHING_TO_DO: Recommendation[] = ["wait", "none"];

/** Notes that the agent is wanted, if the bank's news changed the decision into something to act on. */
export async function requestWake({ db }: Payouts, { incidentId, from, to, event }: Reaction): Promise<void> {
  if (from === to) return;
  await db.write(async (tx) => {
    const isThisOne = eq(pendingWakes.incidentId, incidentId);
    if (NOTHING_TO_DO.includes(to)) return void (await tx.sql.delete(pendingWakes).where(isThisOne));
    const earlier = await tx.sql.select().from(pendingWakes).where(isThisOne).get();
    const cause = event ? `webhook ${event.name}` : "a change at the bank";
    const causes = [...new Set([...(earlier?.causes ?? []), cause])].slice(-MAX_CAUSES);
    const wake = { incidentId, causes, dueAt: tx.now + DEBOUNCE_MS };
    await tx.sql.insert(pendingWakes).values(wake).onConflictDoUpdate({ target: pendingWakes.incidentId, set: wake });
  });
}

/** Counted from the ledger, so that neither a restart nor a second process starts the count again. */
async function reachedCap(tx: Tx, incidentId: string): Promise<string | undefined> {
  const { perIncident, overall } = WAKES_PER_HOUR;
  const latest = await latestEvents(tx.sql, eq(ledgerEvents.topic, WAKE_TOPIC), overall);
  const recent = latest.filter(({ at }) => at > tx.now - HOUR);
  if (recent.length >= overall) return `${overall} times`;
  const own = recent.filter(({ data }) => (JSON.parse(data) as { incidentId: string }).incidentId === incidentId);
  return own.length >= perIncident ? `${perIncident} times for this incident` : undefined;
}

function nextDue(sql: Sql, now: number): Promise<typeof pendingWakes.$inferSelect | undefined> {
  return sql.select().from(pendingWakes).where(lte(pendingWakes.dueAt, now)).orderBy(pendingWakes.dueAt).limit(1).get();
}

/** Starts the next run that is due. A wake that finds another run under way keeps its turn. */
export async function claimWake(payouts: Payouts, actor: string): Promise<Run | undefined> {
  const { db, ledger, clock } = payouts;
  if (!(await nextDue(db.read, clock.now()))) return undefined;
  return db.write(async (tx) => {
    for (let wake = await nextDue(tx.sql, tx.now); wake; wake = await nextDue(tx.sql, tx.now)) {
      const { incidentId, causes } = wake;
      const { incident, halted } = await caseFileIn(tx, payouts, incidentId);
      if (halted) return undefined;
      const cap = await reachedCap(tx, incidentId);
      const isWanted = incident.state === "open";
      let run: Run | undefined;
      if (isWanted && cap) {
        const text = `The agent was not woken: it has been woken ${cap} in the last hour.`;
        await note(tx, payouts, incidentId, { type: "agent.wake_capped", text });
      } else if (isWanted) {
        const order = { brief: "work", startedBy: "bank_event", incidentId, actor } as const;
        run = await claimRun(tx, payouts, order, `Agent woken for this incident alone, by ${causes.join(" and ")}.`);
        if (!run) return undefined;
        const data = { incidentId, causes };
        await ledger.note(tx, { type: "agent.woken", actor: "system", topic: WAKE_TOPIC, data });
      }
      await tx.sql.delete(pendingWakes).where(eq(pendingWakes.incidentId, incidentId));
      if (run) return run;
    }
    return undefined;
  });
}
