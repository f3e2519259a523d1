import { and, desc, eq, inArray, like } from "drizzle-orm";
import { agentRuns, agentSteps } from "@/lib/db/schema/payout-agent";
import { certificates, incidents } from "@/lib/db/schema/payouts";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { Sql } from "@/lib/db/sql";
import type { Store } from "@/lib/ledger/store";
import { allTools } from "./toolbox/toolbox";
import type { CallStep, Step } from "./loop";
import { isAlive, type Run } from "./runs";

/** A step with its invoice's reference, which is for a person. */
export type ShownStep = Step & { reference?: string };

export interface Deed {
  incidentId: string;
  reference: string;
  summary: string;
  refused: number;
}

export interface Transcript extends Omit<Run, "seq" | "incidentId" | "leaseUntil" | "stopAsked"> {
  steps: ShownStep[];
  /** One line for each incident that the run touched. */
  deeds: Deed[];
}

export async function withReferences(sql: Sql, steps: Step[]): Promise<ShownStep[]> {
  const idOf = (step: Step): string => (step.type === "call" && step.incidentId) || "";
  const rows = await sql
    .select({ id: incidents.id, reference: incidents.reference })
    .from(incidents)
    .where(inArray(incidents.id, [...new Set(steps.map(idOf))]));
  return steps.map((step) => ({ ...step, reference: rows.find(({ id }) => id === idOf(step))?.reference }));
}

/** From what the tools answered, never from what the agent says it did. */
function deedsIn(steps: ShownStep[]): Deed[] {
  const looks = allTools().flatMap(({ name, effect }) => (effect === "read" ? name : []));
  const byIncident = new Map<string, { reference: string; calls: CallStep[] }>();
  for (const step of steps) {
    if (step.type !== "call" || !step.incidentId || !step.reference) continue;
    const earlier = byIncident.get(step.incidentId)?.calls ?? [];
    byIncident.set(step.incidentId, { reference: step.reference, calls: [...earlier, step] });
  }
  return [...byIncident].map(([incidentId, { reference, calls }]) => {
    const done = calls.filter(({ tool, refusal }) => !refusal && !looks.includes(tool));
    const summary = done.map((call) => call.summary).join(" ") || "Changed nothing.";
    return { incidentId, reference, summary, refused: calls.filter(({ refusal }) => refusal).length };
  });
}

/** The latest run, or the latest that was for this incident alone. */
export async function latestTranscript({ db, clock }: Store, incidentId?: string): Promise<Transcript | undefined> {
  const [run] = await db.read
    .select()
    .from(agentRuns)
    .where(incidentId ? eq(agentRuns.incidentId, incidentId) : undefined)
    .orderBy(desc(agentRuns.seq))
    .limit(1);
  if (!run) return undefined;
  const rows = await db.read.select().from(agentSteps).where(eq(agentSteps.runId, run.id)).orderBy(agentSteps.seq);
  const steps = await withReferences(db.read, rows.map(({ step }) => step) as Step[]);
  const { id, startedAt, brief, startedBy, actor, report } = run;
  const state = run.state === "running" && !isAlive(run, clock.now()) ? "failed" : run.state;
  return { id, startedAt, brief, startedBy, actor, state, report, steps, deeds: deedsIn(steps) };
}

export type Tour = Record<"worked" | "attacked" | "tookOver" | "certified", boolean>;

const TOUR_INCIDENTS = 50;
const DECISIONS = [
  "transfer.approved",
  "conversion.approved",
  "evidence.entered",
  "draft.sent",
  "incident.escalated",
  "incident.resumed",
  "incident.withdrawn",
  "incident.written_off",
];

/** How far the owner has come through the demo, read from what happened. */
export async function readTour({ db: { read } }: Store): Promise<Tour> {
  // A run over an empty board did nothing.
  async function ran(brief: Run["brief"]): Promise<boolean> {
    const isOwners = and(eq(agentRuns.brief, brief), eq(agentRuns.startedBy, "owner"));
    const steps = read.select().from(agentRuns).innerJoin(agentSteps, eq(agentSteps.runId, agentRuns.id));
    return (await steps.where(and(isOwners, like(agentSteps.step, '%"incidentId"%'))).limit(1)).length > 0;
  }
  const first = read.select({ id: incidents.id }).from(incidents).orderBy(incidents.seq).limit(TOUR_INCIDENTS);
  const events = await read
    .select({ type: ledgerEvents.type, actor: ledgerEvents.actor })
    .from(ledgerEvents)
    .where(inArray(ledgerEvents.topic, first))
    .orderBy(ledgerEvents.seq);
  const tookOver = events.some(
    ({ type, actor }) => DECISIONS.includes(type) && actor !== "system" && !actor.startsWith("agent:"),
  );
  const certified = (await read.select({ id: certificates.id }).from(certificates).limit(1)).length > 0;
  return { worked: await ran("work"), attacked: await ran("adversary"), tookOver, certified };
}
