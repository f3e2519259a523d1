import { SEVERITY_TONES, StateBadge } from "@/components/payouts/labels";
import { reasonFor } from "@/lib/payouts/views/reason";
import { Badge, type Column, RowLink, Table, Time } from "@/components/ui";
import { formatMoney } from "@/lib/core/money/currency";
import { ACTION_LABELS } from "@/lib/payouts/decide/recommendation";
import type { IncidentLine } from "@/lib/payouts/views/board";
import type { ReactNode } from "react";

function Standing({ line: { state, summary } }: { line: IncidentLine }): ReactNode {
  if (!summary || summary.recommended === "none") return <StateBadge state={state} />;
  const label = summary.recommended === "escalate" ? "Needs you" : ACTION_LABELS[summary.recommended];
  return <Badge label={label} tone={SEVERITY_TONES[summary.severity]} />;
}

function Invoice({ line }: { line: IncidentLine }): ReactNode {
  const { id, reference, supplierName, summary, lastReaction, lastAgentAction } = line;
  // Once overtaken, "wait → replace the payment" would read as advice.
  const reactionStands = lastReaction && lastReaction.data.to === summary?.recommended;
  return (
    <>
      <p className="truncate">
        <RowLink href={`/payouts/${id}`}>
          <bdi>{reference}</bdi>
        </RowLink>{" "}
        <bdi className="text-muted">{supplierName}</bdi>
      </p>
      <p className="line-clamp-2 text-xs text-muted">
        <bdi className="wrap-anywhere">{summary && reasonFor(summary, line.escalation)}</bdi>
      </p>
      {reactionStands && <p className="truncate text-xs text-muted">{lastReaction.text}</p>}
      {lastAgentAction && (
        <p className="truncate text-xs text-muted">
          Agent: <bdi>{lastAgentAction.text}</bdi>
        </p>
      )}
      <p className="mt-1 md:hidden">
        <Standing line={line} />
      </p>
    </>
  );
}

const COLUMNS: Column<IncidentLine>[] = [
  { header: "Invoice", grow: true, cell: (line) => <Invoice line={line} /> },
  { header: "Next step", from: "md", cell: (line) => <Standing line={line} /> },
  {
    header: "At the bank",
    from: "lg",
    cell: ({ summary }) => <span className="font-mono text-xs">{summary?.transferStatus ?? "None"}</span>,
  },
  {
    header: "Opened",
    from: "xl",
    cell: ({ createdAt }) => (
      <span className="text-muted">
        <Time at={createdAt} format="relative" />
      </span>
    ),
  },
  { header: "Amount", align: "right", cell: ({ amount }) => formatMoney(amount) },
];

export function IncidentsTable(props: { label: string; rows: IncidentLine[]; empty?: ReactNode }): ReactNode {
  return <Table {...props} columns={COLUMNS} rowKey={({ id }) => id} />;
}
