import { ActionButton } from "@/components/actions";
import { AgentPanel } from "@/components/payouts/agent/agent-panel";
import { FirstInvoice, StartHere } from "@/components/payouts/board/checklists";
import { IncidentsTable, NeedsList } from "@/components/payouts/board/incidents-table";
import { Totals, Wallets } from "@/components/payouts/board/totals";
import { NotSetUp } from "@/components/payouts/not-set-up";
import { sayDemoLoaded } from "@/components/payouts/outcomes";
import { Card, EmptyState, LinkButton, Page, Pager, Tabs } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import { incidentQuerySchema, readBoard } from "@/lib/payouts/views/board";
import { Landmark } from "lucide-react";
import type { Metadata } from "next";
import { notFound } from "next/navigation";

export const metadata: Metadata = { title: "Payouts" };

const VIEWS = { all: "All", open: "Open", needs_owner: "Needs you", closed: "Certified" };

export default guardedPage("viewer", async ({ runtime, isOwner, query: { show, cursor } }) => {
  if (!runtime.payouts) return <NotSetUp />;
  const asked = incidentQuerySchema.safeParse({ show, cursor }).data;
  if (!asked) notFound();
  const { bank, metrics, wallets, incidents, nextCursor } = await readBoard(runtime.payouts, asked);
  const empty = (
    <EmptyState icon={Landmark} title={metrics.incidents === 0 ? "No invoices yet" : "Nothing in this view"}>
      An invoice to a registered supplier is followed here from its first transfer to its certificate.
    </EmptyState>
  );
  return (
    <Page
      title="Payouts"
      description="Supplier invoices: never paid twice, and closed only when the books tie."
      actions={
        <>
          <LinkButton href="/payouts/suppliers">{isOwner ? "Suppliers and invoices" : "Suppliers"}</LinkButton>
          {isOwner && bank.canSimulate && (
            <ActionButton
              label="Load the demo incidents"
              path="/api/payouts/demo"
              variant={metrics.incidents === 0 ? "primary" : "secondary"}
              done={sayDemoLoaded}
            />
          )}
        </>
      }
    >
      {isOwner && <FirstInvoice hasInvoices={metrics.incidents > 0} />}
      <StartHere />
      <NeedsList canAct={isOwner} />
      <Totals metrics={metrics} />
      <Wallets wallets={wallets} bank={bank} />
      <AgentPanel canAct={isOwner} />
      <Card
        id="incidents"
        title="Incidents"
        flush
        actions={<Tabs label="Incidents to show" param="show" tabs={VIEWS} current={asked.show} />}
      >
        <IncidentsTable label="Incidents" rows={incidents} empty={empty} />
        <Pager nextCursor={nextCursor} />
      </Card>
    </Page>
  );
});
