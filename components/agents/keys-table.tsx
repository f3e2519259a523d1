import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Mono } from "@/components/ui/code";
import { EmptyState } from "@/components/ui/empty-state";
import { type Column, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { AgentKey } from "@/lib/identity/agent-keys";
import { AUTHORITY_LABELS } from "./authority";
import { ManageKey } from "./manage-key";

function KeyName({ agentId, hint, authority, revokedAt }: AgentKey): ReactNode {
  return (
    <>
      <bdi className="block truncate font-medium">{agentId}</bdi>
      <span className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
        <Mono>{hint ? `${hint}…` : "TRIPWIRE_AGENT_KEYS"}</Mono>
        {authority && revokedAt === null && <Badge tone="accent">{AUTHORITY_LABELS[authority]}</Badge>}
        {revokedAt !== null && "Remove it there when you next restart."}
      </span>
    </>
  );
}

const COLUMNS: Column<AgentKey>[] = [
  { header: "Key", grow: true, cell: (key) => <KeyName {...key} /> },
  {
    header: "Created",
    from: "sm",
    align: "right",
    cell: ({ createdAt }) =>
      createdAt === null ? <span className="text-muted">In the environment</span> : <Time at={createdAt} />,
  },
  {
    header: "Actions",
    quietHeader: true,
    align: "right",
    cell: (key) => (key.revokedAt === null ? <ManageKey agentKey={key} /> : <Badge tone="bad">Revoked</Badge>),
  },
];

export function KeysTable({ keys }: { keys: AgentKey[] }): ReactNode {
  const empty = (
    <EmptyState icon={KeyRound} title="No keys yet">
      Give each agent its own with New key. You can then stop one without stopping the rest.
    </EmptyState>
  );
  return <Table label="Agent keys" columns={COLUMNS} rows={keys} rowKey={({ id }) => id} empty={empty} />;
}
