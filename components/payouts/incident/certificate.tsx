import { Card, Mono, Notice, Table, type Column } from "@/components/ui";
import { formatMoney } from "@/lib/core/money/currency";
import type { WalletLine } from "@/lib/payouts/bank";
import type { ReactNode } from "react";
import type { Certificate } from "@/lib/payouts/reconcile/certificate";

const COLUMNS: Column<WalletLine>[] = [
  {
    header: "Wallet line",
    grow: true,
    cell: ({ type, id }) => (
      <>
        {type}
        <p className="text-xs text-muted">
          <Mono>{id}</Mono>
        </p>
      </>
    ),
  },
  { header: "Status", from: "sm", cell: ({ status }) => <span className="whitespace-nowrap">{status}</span> },
  { header: "Amount", align: "right", cell: ({ net }) => formatMoney(net) },
];

/** The bank's own lines for one transfer or conversion. */
export function WalletLines({ title, about, lines }: { title: string; about: string; lines: WalletLine[] }): ReactNode {
  return (
    <Card title={title} description={about} flush className="break-inside-avoid">
      <Table label={title} columns={COLUMNS} rows={lines} rowKey={({ id }) => id} />
    </Card>
  );
}

export function CertificateNotice({ of, actions }: { of: Certificate; actions?: ReactNode }): ReactNode {
  const { status, revokedBecause } = of;
  if (status === "valid")
    return (
      <Notice tone="good" title="Certificate valid" actions={actions}>
        Paid once, and every wallet line ties.
      </Notice>
    );
  return (
    <Notice tone="bad" title={`Certificate ${status}`} actions={actions}>
      {status === "revoked" ? revokedBecause : "Its signature does not match its contents. Do not rely on it."}
    </Notice>
  );
}
