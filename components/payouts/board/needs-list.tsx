import type { ReactNode } from "react";
import { Card, type Column, formatCount, RowLink, Table } from "@/components/ui";
import { type PayoutNeed, readPayoutNeeds } from "@/lib/payouts/views/needs";
import { getRuntime } from "@/lib/runtime/current";

const COLUMNS: Column<PayoutNeed>[] = [
  {
    header: "Invoice",
    grow: true,
    cell: ({ href, reference, supplierName, why }) => (
      <>
        <p className="truncate">
          <RowLink href={href}>
            <bdi>{reference}</bdi>
          </RowLink>{" "}
          <bdi className="text-muted">{supplierName}</bdi>
        </p>
        <p className="line-clamp-2 text-xs text-muted">
          <bdi className="wrap-anywhere">{why}</bdi>
        </p>
      </>
    ),
  },
  { header: "Amount", align: "right", cell: ({ amount }) => amount },
];

const SHOWN = 20;

export async function NeedsList({ canAct }: { canAct: boolean }): Promise<ReactNode> {
  const { needs, total } = await readPayoutNeeds((await getRuntime()).db.read, SHOWN);
  if (total === 0) return null;
  const title = canAct ? "Needs you" : "Waiting for a person";
  return (
    <Card title={title} description={total > SHOWN && `The oldest ${SHOWN} of ${formatCount(total)}.`} flush>
      <Table label={title} columns={COLUMNS} rows={needs} rowKey={({ id }) => id} />
    </Card>
  );
}
