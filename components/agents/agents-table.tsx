import { ActionButton } from "@/components/actions";
import { Field, FormButton } from "@/components/form";
import {
  Amount,
  Badge,
  EmptyState,
  Table,
  TextLink,
  Time,
  actionsColumn,
  hrefWith,
  type Column,
} from "@/components/ui";
import { actsAs, type Person } from "@/lib/identity/principal";
import type { AgentSummary } from "@/lib/reports/agents";
import { Bot, Pause } from "lucide-react";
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

const PAUSE_COLUMN: Column<AgentSummary> = actionsColumn(
  ({ agentId, pausedAt }) =>
    pausedAt === null && (
      <FormButton
        label="Pause"
        size="sm"
        name={`Pause ${agentId}`}
        about="Its payments are refused until an owner unpauses it."
        submit="Pause agent"
        path={`/api/agents/${encodeURIComponent(agentId)}/pause`}
        done="The agent is paused."
      >
        <Field name="note" label="Note (optional)" maxLength={500} />
      </FormButton>
    ),
);

export function AgentsTable({ agents, caller }: { agents: AgentSummary[]; caller: Person }): ReactNode {
  const columns: Column<AgentSummary>[] = [
    {
      header: "Agent",
      grow: true,
      cell: (agent) => (
        <>
          <TextLink
            href={hrefWith("/payments", { agent: agent.agentId })}
            className="block truncate font-medium hover:underline"
          >
            <bdi>{agent.agentId}</bdi>
          </TextLink>
          {agent.pausedAt !== null && <Paused agent={agent} canAct={caller.role === "owner"} />}
        </>
      ),
    },
    { header: "Today", from: "sm", align: "right", cell: ({ todayMicros }) => <Amount micros={todayMicros} /> },
    { header: "This month", align: "right", cell: ({ monthMicros }) => <Amount micros={monthMicros} /> },
    {
      header: "Last active",
      from: "sm",
      align: "right",
      cell: ({ lastSeenAt }) =>
        lastSeenAt === null ? <span className="text-muted">Never</span> : <Time at={lastSeenAt} />,
    },
    ...(actsAs(caller, "operator") ? [PAUSE_COLUMN] : []),
  ];
  const empty = (
    <EmptyState icon={Bot} title="No agents yet">
      An agent shows here once it has a key or asks to pay.
    </EmptyState>
  );
  return <Table label="Agents" columns={columns} rows={agents} rowKey={({ agentId }) => agentId} empty={empty} />;
}
