import { ActionButton } from "@/components/actions";
import { Amount, Badge, type Column, EmptyState, Table, Time, hrefWith } from "@/components/ui";
import type { AgentSummary } from "@/lib/reports/agents";
import { Bot, Pause } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

function Paused({ agent, canAct }: { agent: AgentSummary; canAct: boolean }): ReactNode {
  return (
    <div className="mt-1 flex flex-wrap items-center gap-x-2 gap-y-1.5">
      <Badge label="Paused" tone="warn" icon={Pause} />
      <span className="min-w-0 text-xs text-muted">{agent.pauseReason}</span>
      {canAct && (
        <ActionButton
          label="Unpause"
          size="sm"
          path={`/api/agents/${encodeURIComponent(agent.agentId)}/unpause`}
          done="The agent may pay again."
        />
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
