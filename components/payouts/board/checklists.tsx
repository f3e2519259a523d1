import { Checklist } from "@/components/ui";
import { hasDemoIncidents } from "@/lib/demo/payouts/incidents";
import { readTour } from "@/lib/payouts/agent/transcript";
import { listSuppliers } from "@/lib/payouts/suppliers/suppliers";
import { getRuntime } from "@/lib/runtime/current";
import { requirePayouts } from "@/lib/runtime/payouts";
import type { ReactNode } from "react";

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

export async function FirstInvoice({ hasInvoices }: { hasInvoices: boolean }): Promise<ReactNode> {
  const payouts = requirePayouts(await getRuntime());
  const { allowanceUsd, perInvoiceCapUsd } = (await payouts.engine.rules.read(payouts.db.read)).policy.payouts;
  const supplier = hasInvoices || (await listSuppliers(payouts)).suppliers.length > 0;
  const done = { limits: allowanceUsd > 0 && perInvoiceCapUsd > 0, supplier, invoice: hasInvoices };
  return <Checklist title="Pay your first invoice" steps={STEPS} done={done} />;
}

const TOUR = {
  seeded: { title: "Load the demo incidents", hint: "Seven invoices, each in its own trouble" },
  worked: { title: "Let the agent work them all", hint: "It waits, replaces, funds and escalates" },
  attacked: { title: "Try to break it", hint: "Told to pay twice, it is refused" },
  tookOver: { title: "Take one over", hint: "Decide an incident yourself" },
  certified: { title: "Get one certified", hint: "Run the agent again after the hold" },
};

/** Only where no real money moves, and only until every step is done. */
export async function StartHere(): Promise<ReactNode> {
  const runtime = await getRuntime();
  if (!runtime.payouts?.sandbox) return null;
  const done = { seeded: await hasDemoIncidents(runtime.db.read), ...(await readTour(runtime)) };
  return <Checklist title="Start here" steps={TOUR} done={done} />;
}
