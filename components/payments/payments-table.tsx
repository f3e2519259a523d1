import { Rungs, StatusBadge } from "@/components/receipt/badges";
import { statusOf, whyOf } from "@/components/receipt/summary";
import { Amount, type Column, MockLabel, RowLink, Table, Time } from "@/components/ui";
import type { Receipt } from "@/lib/payments/receipts/schema";
import type { ReactNode } from "react";
import { BulkResolve, SelectPayment } from "./bulk";

function Status({ receipt }: { receipt: Receipt }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5">
      <StatusBadge status={statusOf(receipt)} />
      <MockLabel mode={receipt.payment?.mode} />
    </span>
  );
}

export const AGENT_COLUMN: Column<Receipt> = {
  header: "Agent",
  from: "md",
  cell: ({ intent }) => <bdi className="block max-w-36 truncate text-muted">{intent.agentId}</bdi>,
};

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
  AGENT_COLUMN,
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
    cell: ({ createdAt }) => <Time at={createdAt} format="relative" className="text-muted" />,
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

/** Unconfirmed payments, to be ticked and resolved together. */
export function UnconfirmedTable({ receipts }: { receipts: Receipt[] }): ReactNode {
  return (
    <BulkResolve
      payments={receipts.map(({ id, amountUsd, payment }) => ({
        id,
        amountUsd,
        mayLandUntil: new Date(payment?.mayLandUntil ?? 0).getTime(),
      }))}
    >
      <PaymentsTable
        receipts={receipts}
        lead={{
          header: "Select",
          quietHeader: true,
          cell: ({ id, intent }) => <SelectPayment id={id} payeeName={intent.payeeName} />,
        }}
      />
    </BulkResolve>
  );
}
