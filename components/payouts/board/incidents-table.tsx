import { SEVERITY_TONES, StateBadge } from "@/components/payouts/labels";
import { Badge, Card, RowLink, Table, Time, formatCount, type Column } from "@/components/ui";
import { type PayoutNeed, readPayoutNeeds } from "@/lib/payouts/views/needs";
import { ACTION_LABELS, reasonFor } from "@/lib/payouts/decide/recommendation";
import { formatMoney } from "@/lib/core/money/currency";
import type { IncidentLine } from "@/lib/payouts/views/board";
import type { ReactNode } from "react";
import { getRuntime } from "@/lib/runtime/current";

function Standing({ line: { state, summary } }: { line: IncidentLine }): ReactNode {
  if (!summary || summary.recommended === "none") return <StateBadge state={state} />;
  const label = summary.recommended === "escalate" ? "Needs you" : ACTION_LABELS[summary.recommended];
  return <Badge label={label} tone={SEVERITY_TONES[summary.severity]} />;
}

function Heading(invoice: { href: string; reference: string; supplierName: string; why: ReactNode }): ReactNode {
  return (
    <>
      <p className="truncate">
        <RowLink href={invoice.href}>
          <bdi>{invoice.reference}</bdi>
        </RowLink>{" "}
        <bdi className="text-muted">{invoice.supplierName}</bdi>
      </p>
      <p className="line-clamp-2 text-xs text-muted">
        <bdi className="wrap-anywhere">{invoice.why}</bdi>
      </p>
    </>
  );
}

function Invoice({ line }: { line: IncidentLine }): ReactNode {
  const { id, summary, lastReaction, lastAgentAction } = line;
  // Once overtaken, "wait → replace the payment" would read as advice.
  const reactionStands = lastReaction && lastReaction.data.to === summary?.recommended;
  return (
    <>
      <Heading {...line} href={`/payouts/${id}`} why={summary && reasonFor(summary, line.escalation)} />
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
    cell: ({ createdAt }) => <Time at={createdAt} format="relative" className="text-muted" />,
  },
  { header: "Amount", align: "right", cell: ({ amount }) => formatMoney(amount) },
];

export function IncidentsTable(props: { label: string; rows: IncidentLine[]; empty?: ReactNode }): ReactNode {
  return <Table {...props} columns={COLUMNS} rowKey={({ id }) => id} />;
}

const NEED_COLUMNS: Column<PayoutNeed>[] = [
  { header: "Invoice", grow: true, cell: (need) => <Heading {...need} /> },
  { header: "Amount", align: "right", cell: ({ amount }) => amount },
];

const SHOWN = 20;

export async function NeedsList({ canAct }: { canAct: boolean }): Promise<ReactNode> {
  const { needs, total } = await readPayoutNeeds((await getRuntime()).db.read, SHOWN);
  if (total === 0) return null;
  const title = canAct ? "Needs you" : "Waiting for a person";
  return (
    <Card title={title} description={total > SHOWN && `The oldest ${SHOWN} of ${formatCount(total)}.`} flush>
      <Table label={title} columns={NEED_COLUMNS} rows={needs} rowKey={({ id }) => id} />
    </Card>
  );
}
