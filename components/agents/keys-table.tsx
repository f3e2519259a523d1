import { Badge, EmptyState, Mono, Table, Time, actionsColumn, type Column } from "@/components/ui";
import type { AgentKey } from "@/lib/identity/agent-keys";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { AUTHORITY_LABELS } from "./authority";
import { ManageKey, type Server } from "./key-forms";

function KeyName({ agentId, hint, authority, source, revokedAt, expiresAt }: AgentKey): ReactNode {
  return (
    <>
      <bdi className="block truncate font-medium">{agentId}</bdi>
      <span className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
        <Mono>{hint ? `${hint}…` : "TRIPWIRE_AGENT_KEYS"}</Mono>
        {authority && revokedAt === null && <Badge label={AUTHORITY_LABELS[authority]} tone="accent" />}
        {expiresAt !== null && revokedAt === null && (
          <span>
            Good until <Time at={expiresAt} format="full" />
          </span>
        )}
        {revokedAt !== null && (
          <span>
            Stopped <Time at={revokedAt} />
          </span>
        )}
        {revokedAt !== null && source === "environment" && "Remove it there when you next restart."}
      </span>
    </>
  );
}

export function KeysTable({ keys, server }: { keys: AgentKey[]; server: Server }): ReactNode {
  const columns: Column<AgentKey>[] = [
    { header: "Key", grow: true, cell: (key) => <KeyName {...key} /> },
    {
      header: "Created",
      from: "sm",
      align: "right",
      cell: ({ createdAt }) =>
        createdAt === null ? <span className="text-muted">In the environment</span> : <Time at={createdAt} />,
    },
    actionsColumn((key) =>
      key.revokedAt === null ? <ManageKey agentKey={key} server={server} /> : <Badge label="Revoked" tone="bad" />,
    ),
  ];
  const empty = (
    <EmptyState icon={KeyRound} title="No keys yet">
      Give each agent its own with New key. You can then stop one without stopping the rest.
    </EmptyState>
  );
  return <Table label="Agent keys" columns={columns} rows={keys} rowKey={({ id }) => id} empty={empty} />;
}
