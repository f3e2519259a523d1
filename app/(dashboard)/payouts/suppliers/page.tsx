import { Landmark } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EnterInvoice, RegisterSupplier } from "@/components/payouts/forms";
import { BankLabel, METHOD_LABELS } from "@/components/payouts/labels";
import { NotSetUp } from "@/components/payouts/not-set-up";
import { ActionButton } from "@/components/ui/action-button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { readQuery, type SearchParams } from "@/components/ui/query";
import { Table, type Column } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { requirePage } from "@/lib/http/pages/guard";
import type { Supplier } from "@/lib/payouts/incidents/facts";
import { listSuppliers } from "@/lib/payouts/suppliers/suppliers";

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
      <ActionButton
        size="sm"
        variant="danger"
        method="DELETE"
        path={`/api/payouts/suppliers/${encodeURIComponent(supplier.payee)}`}
        done="Supplier removed"
        confirm={{
          title: `Remove ${supplier.payee}?`,
          description: "Nothing more is sent to it. Transfers on their way are still followed.",
          action: "Remove",
        }}
      >
        Remove
      </ActionButton>
    </div>
  ),
};

export default async function SuppliersPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const {
    runtime: { payouts },
    caller,
  } = await requirePage("viewer", "/payouts/suppliers");
  if (!payouts) return <NotSetUp />;
  const { cursor } = await readQuery(searchParams);
  const { suppliers, nextCursor } = await listSuppliers(payouts, cursor);
  const canAct = caller.role === "owner";
  const empty = (
    <EmptyState icon={Landmark} title="No suppliers yet">
      Once one is registered, the owner or an agent can enter its invoices.
    </EmptyState>
  );
  return (
    <Page
      title="Suppliers"
      back={{ href: "/payouts", label: "Payouts" }}
      actions={canAct && <RegisterSupplier />}
      description={
        <>
          An invoice is paid only to an account registered here. An agent never names one.{" "}
          <BankLabel mode={payouts.bank.mode} />
        </>
      }
    >
      <Card flush>
        <Table
          label="Suppliers"
          columns={canAct ? [...COLUMNS, ACTIONS] : COLUMNS}
          rows={suppliers}
          rowKey={({ payee }) => payee}
          empty={empty}
        />
        <Pager path="/payouts/suppliers" query={{ cursor }} nextCursor={nextCursor} />
      </Card>
    </Page>
  );
}
