import type { ReactNode } from "react";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { BulkResolve, SelectPayment } from "./bulk-resolve";
import { PaymentsTable } from "./payments-table";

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
