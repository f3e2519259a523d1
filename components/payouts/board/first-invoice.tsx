import type { ReactNode } from "react";
import { Checklist } from "@/components/ui";
import type { Payouts } from "@/lib/payouts/context";
import { listSuppliers } from "@/lib/payouts/suppliers/suppliers";

const STEPS = {
  limits: {
    title: "Give invoices an allowance and a cap",
    hint: "None is paid until both are set",
    href: "/policy/edit#payouts",
  },
  supplier: { title: "Register a supplier", hint: "Pick its bank account, or add one", href: "/payouts/suppliers" },
  invoice: {
    title: "Enter or import an invoice",
    hint: "You confirm it before it is sent",
    href: "/payouts/suppliers",
  },
};

export async function FirstInvoice({
  payouts,
  hasInvoices,
}: {
  payouts: Payouts;
  hasInvoices: boolean;
}): Promise<ReactNode> {
  const { allowanceUsd, perInvoiceCapUsd } = (await payouts.engine.rules.read(payouts.db.read)).policy.payouts;
  const supplier = hasInvoices || (await listSuppliers(payouts)).suppliers.length > 0;
  const done = { limits: allowanceUsd > 0 && perInvoiceCapUsd > 0, supplier, invoice: hasInvoices };
  return <Checklist title="Pay your first invoice" steps={STEPS} done={done} />;
}
