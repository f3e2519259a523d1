import { Rungs } from "@/components/receipt/rungs";
import { StatusBadge } from "@/components/receipt/status-badge";
import { statusOf, whyOf } from "@/components/receipt/summary";
import { Amount, type Column, MockLabel, RowLink, Table, Time } from "@/components/ui";
import type { Receipt } from "@/lib/payments/receipts/schema";
import type { ReactNode } from "react";

function Status({ receipt }: { receipt: Receipt }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5">
      <StatusBadge status={statusOf(receipt)} />
      <MockLabel mode={receipt.payment?.mode} />
    </span>
  );
}

const COLUMNS: Column<Receipt>[] = [
  {
    header: "Payee",
    grow: true,
    cell: ({ id, intent }) => (
      <>
        <div dir="auto" className="truncate text-left">
          <RowLink href={`/r/${id}`}>{intent.payeeName}</RowLink>
        </div>
        <div className="truncate text-xs text-muted">
          <bdi>{intent.payee}</bdi>
          <span className="max-sm:hidden">
            {" "}
            · <bdi>{intent.purpose}</bdi>
          </span>
        </div>
      </>
    ),
  },
  {
    header: "Agent",
    from: "md",
    cell: ({ intent }) => <bdi className="block max-w-36 truncate text-muted">{intent.agentId}</bdi>,
  },
  { header: "Decided by", from: "xl", cell: (receipt) => <Rungs receipt={receipt} /> },
  {
    header: "Status",
    from: "sm",
    cell: (receipt) => (
      <>
        <Status receipt={receipt} />
        <div className="max-w-44 truncate text-xs text-muted">{whyOf(receipt)}</div>
      </>
    ),
  },
  {
    header: "When",
    from: "md",
    align: "right",
    cell: ({ createdAt }) => (
      <span className="text-muted">
        <Time at={createdAt} format="relative" />
      </span>
    ),
  },
  {
    header: "Amount",
    align: "right",
    cell: (receipt) => (
      <>
        <Amount
          usd={receipt.amountUsd}
          className={receipt.status === "blocked" ? "text-muted line-through" : "font-medium"}
        />
        <div className="sm:hidden">
          <Status receipt={receipt} />
        </div>
      </>
    ),
  },
];

interface PaymentsTableProps {
  receipts: Receipt[];
  empty?: ReactNode;
  /** A column to put first, such as checkboxes. */
  lead?: Column<Receipt>;
}

export function PaymentsTable({ receipts, empty, lead }: PaymentsTableProps): ReactNode {
  return (
    <Table
      label="Payments"
      columns={lead ? [lead, ...COLUMNS] : COLUMNS}
      rows={receipts}
      rowKey={({ id }) => id}
      empty={empty}
    />
  );
}
