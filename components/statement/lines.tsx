import { AGENT_COLUMN } from "@/components/payments/payments-table";
import { StatusBadge } from "@/components/receipt/badges";
import { statusOf } from "@/components/receipt/summary";
import { Amount, type Column, RowLink, Table } from "@/components/ui";
import type { Receipt } from "@/lib/payments/receipts/schema";
import type { ReactNode } from "react";

function referenceOf({ id, intent, payment }: Receipt): string {
  return [intent.invoice?.reference ?? intent.requestKey, payment?.txHash ?? payment?.ref ?? id]
    .filter(Boolean)
    .join(" · ");
}

const COLUMNS: Column<Receipt>[] = [
  {
    header: "Day",
    cell: ({ createdAt }) => (
      <time dateTime={createdAt} className="whitespace-nowrap text-muted tabular-nums">
        {createdAt.slice(5, 10)}
      </time>
    ),
  },
  {
    header: "Payee and references",
    grow: true,
    cell: (receipt) => (
      <>
        <div className="truncate">
          <RowLink href={`/r/${receipt.id}`}>{receipt.intent.payee}</RowLink>
        </div>
        <div className="truncate font-mono text-xs text-muted print:whitespace-normal">
          <bdi>{referenceOf(receipt)}</bdi>
        </div>
      </>
    ),
  },
  AGENT_COLUMN,
  { header: "Status", from: "sm", cell: (receipt) => <StatusBadge status={statusOf(receipt)} /> },
  { header: "Amount", align: "right", cell: (receipt) => <Amount usd={receipt.amountUsd} /> },
];

export function Lines({ label, receipts }: { label: string; receipts: Receipt[] }): ReactNode {
  return <Table label={label} columns={COLUMNS} rows={receipts} rowKey={({ id }) => id} />;
}
