import { Checklist } from "@/components/ui";
import { hasDemoIncidents } from "@/lib/demo/payouts/incidents";
import { readTour } from "@/lib/payouts/agent/transcript";
import { getRuntime } from "@/lib/runtime/current";
import type { ReactNode } from "react";

const STEPS = {
  seeded: { title: "Load the demo incidents", hint: "Seven invoices, each in its own trouble" },
  worked: { title: "Let the agent work them all", hint: "It waits, replaces, funds and escalates" },
  attacked: { title: "Try to break it", hint: "Told to pay twice, it is refused" },
  tookOver: { title: "Take one over", hint: "Decide an incident yourself" },
  certified: { title: "Get one certified", hint: "Run the agent again after the hold" },
};

/** Only where no real money moves, and only until every step is done. */
export async function StartHere(): Promise<ReactNode> {
  const runtime = await getRuntime();
  if (!runtime.payouts?.sandbox) return null;
  return (
    <Checklist
      title="Start here"
      steps={STEPS}
      done={{ seeded: await hasDemoIncidents(runtime.db.read), ...(await readTour(runtime)) }}
    />
  );
}
