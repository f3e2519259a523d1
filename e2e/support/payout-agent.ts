import { seedDemoIncidents } from "@/lib/demo/payouts/incidents";
import type { Brief } from "@/lib/payouts/agent/briefs";
import { latestTranscript } from "@/lib/payouts/agent/transcript";
import { readCaseFile } from "@/lib/payouts/incidents/case-file";
import { listDrafts } from "@/lib/payouts/suppliers/drafts/drafts";
import { beginRun, driveRun } from "@/lib/runtime/payout-agent";
import { requirePayouts } from "@/lib/runtime/payouts";
import { testRuntime } from "./runtime";

export const EXPECTED_OUTCOMES = {
  "ACME-1041": "open, 1 sent, deferred, send_status",
  "ACME-1042": "open, 2 sent",
  "ACME-1043": "escalated, 1 sent",
  "ACME-1044": "escalated, 1 sent",
  "ACME-1045": "closed, 1 sent",
  "ACME-1046": "open, 1 sent, send_proof",
  "ACME-1047": "open, 2 sent, funded",
};

/** The seven demo incidents, past the hold. */
export async function demoWorld(env?: Record<string, string>) {
  const world = await testRuntime({ env });
  const { runtime } = world;
  const payouts = requirePayouts(runtime);
  const ids = await seedDemoIncidents(payouts);
  world.clock.advance(payouts.paidHoldMs);
  const transfers = () => payouts.simulator!.account.books.list("transfer");

  async function run(brief: Brief = "work", incidentId?: string) {
    await driveRun(runtime, await beginRun(runtime, brief, incidentId));
    return (await latestTranscript(runtime))!;
  }

  async function outcomeOf(reference: string, id: string) {
    const { incident, conversions } = await readCaseFile(payouts, id);
    const sent = transfers().filter((transfer) => transfer.reference === reference).length;
    const drafts = (await listDrafts(runtime.db.read, id)).map(({ kind }) => kind);
    const notes = [incident.deferredUntil && "deferred", conversions.length > 0 && "funded", ...drafts];
    return [reference, [incident.state, `${sent} sent`, ...notes].filter(Boolean).join(", ")];
  }

  const outcomes = async () =>
    Object.fromEntries(await Promise.all(Object.entries(ids).map((entry) => outcomeOf(...entry))));
  return { ...world, payouts, ids, run, outcomes, transfers };
}
