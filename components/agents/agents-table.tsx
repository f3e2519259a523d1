import { Bot, Pause } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Amount } from "@/components/ui/amount";
import { Badge } from "@/components/ui/badge";
import { EmptyState } from "@/components/ui/empty-state";
import { hrefWith } from "@/components/ui/href";
import { type Column, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { AgentSummary } from "@/lib/reports/agents";

function Paused({ agent, canAct }: { agent: AgentSummary; canAct: boolean }): ReactNode {
  return (
    <div className="mt-1 flex flex-wrap items-center gap-x-2 gap-y-1.5">
      <Badge tone="warn" icon={Pause}>
        Paused
      </Badge>
      <span className="min-w-0 text-xs text-muted">{agent.pauseReason}</span>
      {canAct && (
        <ActionButton
          size="sm"
          path={`/api/agents/${encodeURIComponent(agent.agentId)}/unpause`}
          done="The agent may pay again."
        >
          Unpause
        </ActionButton>
      )}
    </div>
  );
}

function columnsFor(canAct: boolean): Column<AgentSummary>[] {
  return [
    {
      header: "Agent",
      grow: true,
      cell: (agent) => (
        <>
          <Link
            href={hrefWith("/payments", { agent: agent.agentId })}
            prefetch={false}
            className="block truncate font-medium hover:underline"
          >
            <bdi>{agent.agentId}</bdi>
          </Link>
          {agent.pausedAt !== null && <Paused agent={agent} canAct={canAct} />}
        </>
      ),
    },
    { header: "Today", from: "sm", align: "right", cell: ({ todayMicros }) => <Amount micros={todayMicros} /> },
    { header: "This month", align: "right", cell: ({ monthMicros }) => <Amount micros={monthMicros} /> },
    {
      header: "Last active",
      align: "right",
      cell: ({ lastSeenAt }) =>
        lastSeenAt === null ? <span className="text-muted">Never</span> : <Time at={lastSeenAt} />,
    },
  ];
}

export function AgentsTable({ agents, canAct }: { agents: AgentSummary[]; canAct: boolean }): ReactNode {
  const empty = (
    <EmptyState icon={Bot} title="No agents yet">
      An agent shows here once it has a key or asks to pay.
    </EmptyState>
  );
  return (
    <Table label="Agents" columns={columnsFor(canAct)} rows={agents} rowKey={({ agentId }) => agentId} empty={empty} />
  );
}
