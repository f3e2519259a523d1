import { DeleteButton } from "@/components/actions";
import { METHOD_LABELS } from "@/components/payouts/labels";
import { NotSetUp } from "@/components/payouts/not-set-up";
import { EnterInvoice } from "@/components/payouts/suppliers/enter-invoice";
import { ImportInvoices } from "@/components/payouts/suppliers/import-invoices";
import { RegisterSupplier } from "@/components/payouts/suppliers/register-supplier";
import { Card, type Column, EmptyState, MockLabel, Notice, Page, Pager, Table, Time } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import type { Supplier } from "@/lib/payouts/incidents/facts";
import { listSupplierPayees, listSuppliers } from "@/lib/payouts/suppliers/suppliers";
import { Landmark } from "lucide-react";
import type { Metadata } from "next";

export const metadata: Metadata = { title: "Suppliers" };

const COLUMNS: Column<Supplier>[] = [
  {
    header: "Supplier",
    grow: true,
    cell: ({ name, payee, account, currency, method }) => (
      <div className="wrap-anywhere">
        <bdi className="font-medium">{name}</bdi> <span className="inline-block text-muted">{payee}</span>
        <p className="text-xs text-muted">
          {account} · {currency} by {METHOD_LABELS[method]}
        </p>
      </div>
    ),
  },
  { header: "Registered", from: "md", cell: ({ registeredAt }) => <Time at={registeredAt} format="date" /> },
];

const ACTIONS: Column<Supplier> = {
  header: "Actions",
  quietHeader: true,
  cell: (supplier) => (
    <div className="flex gap-2 max-sm:flex-col">
      <EnterInvoice supplier={supplier} />
      <DeleteButton
        label="Remove"
        path={`/api/payouts/suppliers/${encodeURIComponent(supplier.payee)}`}
        done="Supplier removed"
        confirm={{
          title: `Remove ${supplier.payee}?`,
          description: "Nothing more is sent to it. Transfers on their way are still followed.",
          action: "Remove",
        }}
      />
    </div>
  ),
};

export default guardedPage("viewer", async ({ runtime, isOwner, query: { cursor } }) => {
  const { payouts } = runtime;
  if (!payouts) return <NotSetUp />;
  const { suppliers, nextCursor } = await listSuppliers(payouts, cursor);
  const beneficiaries = isOwner ? await payouts.bank.listBeneficiaries().catch(() => undefined) : [];
  const empty = (
    <EmptyState icon={Landmark} title="No suppliers yet">
      Once one is registered, enter its invoices here, import them from a CSV file, or let an agent send them.
    </EmptyState>
  );
  return (
    <Page
      title="Suppliers"
      back={{ href: "/payouts", label: "Payouts" }}
      actions={
        isOwner && (
          <>
            {suppliers.length > 0 && <ImportInvoices />}
            {beneficiaries && (
              <RegisterSupplier beneficiaries={beneficiaries} payees={await listSupplierPayees(payouts)} />
            )}
          </>
        )
      }
      description={
        <>
          An invoice is paid only to an account registered here. An agent never names one.{" "}
          <MockLabel mode={payouts.bank.mode} />
        </>
      }
    >
      {!beneficiaries && (
        <Notice tone="warn">
          The bank did not answer, so no supplier can be registered just now. Reload to try again.
        </Notice>
      )}
      <Card flush>
        <Table
          label="Suppliers"
          columns={isOwner ? [...COLUMNS, ACTIONS] : COLUMNS}
          rows={suppliers}
          rowKey={({ payee }) => payee}
          empty={empty}
        />
        <Pager nextCursor={nextCursor} />
      </Card>
    </Page>
  );
});
