import { Landmark } from "lucide-react";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { AgentPanel } from "@/components/payout-agent/agent-panel";
import { StartHere } from "@/components/payout-agent/start-here";
import { IncidentsTable } from "@/components/payouts/incidents-table";
import { NotSetUp } from "@/components/payouts/not-set-up";
import { Totals, Wallets } from "@/components/payouts/totals";
import { ActionButton } from "@/components/ui/action-button";
import { LinkButton } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { formatCount } from "@/components/ui/format";
import { hrefWith } from "@/components/ui/href";
import { Page } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { readQuery, type SearchParams } from "@/components/ui/query";
import { Tabs } from "@/components/ui/tabs";
import { requirePage } from "@/lib/http/pages/guard";
import { readBoard, incidentQuerySchema } from "@/lib/payouts/views/board";

export const metadata: Metadata = { title: "Payouts" };

const VIEWS = { all: "All", open: "Open", needs_owner: "Needs you", closed: "Certified" };

export default async function PayoutsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { runtime, caller } = await requirePage("viewer", "/payouts");
  if (!runtime.payouts) return <NotSetUp />;
  const { show, cursor } = await readQuery(searchParams);
  const query = incidentQuerySchema.safeParse({ show, cursor }).data;
  if (!query) notFound();
  const { bank, metrics, wallets, needsYou, incidents, nextCursor } = await readBoard(runtime.payouts, query);
  const canAct = caller.role === "owner";
  const tabs = Object.entries(VIEWS).map(([name, label]) => ({
    label,
    href: hrefWith("/payouts", { show: name }),
    current: name === query.show,
  }));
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
          <LinkButton href="/payouts/suppliers">{canAct ? "Suppliers and invoices" : "Suppliers"}</LinkButton>
          {canAct && bank.canSimulate && (
            <ActionButton
              path="/api/payouts/demo"
              variant={metrics.incidents === 0 ? "primary" : "secondary"}
              done="Demo incidents loaded"
            >
              Load the demo incidents
            </ActionButton>
          )}
        </>
      }
    >
      <StartHere />
      {needsYou.incidents.length > 0 && (
        <Card
          title="Needs you"
          flush
          actions={
            needsYou.nextCursor && (
              <LinkButton size="sm" href="/payouts?show=needs_owner#incidents">
                See all {formatCount(metrics.needsOwner)}
              </LinkButton>
            )
          }
        >
          <IncidentsTable label="Needs you" rows={needsYou.incidents} />
        </Card>
      )}
      <Totals metrics={metrics} />
      <Wallets wallets={wallets} bank={bank} />
      <AgentPanel canAct={canAct} />
      <Card id="incidents" title="Incidents" flush actions={<Tabs label="Incidents to show" tabs={tabs} />}>
        <IncidentsTable label="Incidents" rows={incidents} empty={empty} />
        <Pager path="/payouts" query={{ show, cursor }} nextCursor={nextCursor} />
      </Card>
    </Page>
  );
}
