import { Card, MockLabel } from "@/components/ui";
import { isAlive, runningRun } from "@/lib/payouts/agent/runs";
import { latestTranscript } from "@/lib/payouts/agent/transcript";
import { getRuntime } from "@/lib/runtime/current";
import { builtInAgent } from "@/lib/runtime/payout-agent";
import type { ReactNode } from "react";
import { Console } from "./console";
import { LastRun } from "./last-run";

export async function AgentPanel({ canAct, incidentId }: { canAct: boolean; incidentId?: string }): Promise<ReactNode> {
  const runtime = await getRuntime();
  const agent = builtInAgent(runtime);
  const [latest, running] = await Promise.all([latestTranscript(runtime, incidentId), runningRun(runtime.db.read)]);
  const lastRun = latest && <LastRun run={latest} />;
  const description =
    agent?.mode === "mock" ? (
      <>
        <MockLabel mode="mock" /> A script, not a model. It has the same tools and meets the same refusals.
      </>
    ) : (
      "It reads, waits, drafts and asks. Code decides what is allowed."
    );
  return (
    <Card id="agent" title="Agent" description={description}>
      {agent && canAct ? (
        <Console
          label={agent.label}
          incidentId={incidentId}
          canAttack={runtime.payouts?.sandbox !== undefined}
          busy={isAlive(running, runtime.clock.now())}
        >
          {lastRun}
        </Console>
      ) : (
        (lastRun ?? (
          <p className="text-muted">
            {agent
              ? "It has not run yet."
              : "Set TRIPWIRE_MODEL and its key, or give your own agent's key payout authority."}
          </p>
        ))
      )}
    </Card>
  );
}
