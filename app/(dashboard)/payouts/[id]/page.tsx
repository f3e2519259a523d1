import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { AgentPanel } from "@/components/payout-agent/agent-panel";
import { Drafts } from "@/components/payout-agent/drafts";
import { Inbox } from "@/components/payout-agent/inbox";
import { EvidenceCard } from "@/components/payouts/evidence";
import { History } from "@/components/payouts/history";
import { CertificateNotice, IncidentFacts } from "@/components/payouts/incident-facts";
import { BankLabel, StateBadge } from "@/components/payouts/labels";
import { Attempts, Funding } from "@/components/payouts/money-trail";
import { NotSetUp } from "@/components/payouts/not-set-up";
import { OwnerActions } from "@/components/payouts/owner-actions";
import { Recommendation } from "@/components/payouts/recommendation";
import { Simulator } from "@/components/payouts/simulator";
import { LinkButton } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { readQuery, type SearchParams } from "@/components/ui/query";
import { isTripwireError } from "@/lib/core/errors";
import { requirePage } from "@/lib/http/pages/guard";
import { formatMoney } from "@/lib/core/money/currency";
import { incidentQuerySchema } from "@/lib/payouts/views/board";
import { amountOf } from "@/lib/payouts/incidents/facts";
import { readIncident } from "@/lib/payouts/views/incident";

export const metadata: Metadata = { title: "Payout" };

interface Props {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}

export default async function IncidentPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { id } = await params;
  const {
    runtime: { payouts },
    caller,
  } = await requirePage("viewer", `/payouts/${id}`);
  if (!payouts) return <NotSetUp />;
  const { cursor } = await readQuery(searchParams);
  const before = incidentQuerySchema.shape.cursor.safeParse(cursor).data;
  const view = await readIncident(payouts, id, before).catch((error: unknown) => {
    if (isTripwireError(error) && error.code === "not_found") notFound();
    throw error;
  });
  const { incident, certificate } = view;
  const { mode } = payouts.bank;
  const canAct = caller.role === "owner";
  return (
    <Page
      back={{ href: "/payouts", label: "Payouts" }}
      title={
        <>
          {formatMoney(amountOf(incident))} to <bdi className="wrap-anywhere">{incident.supplierName}</bdi>
        </>
      }
      description={
        <>
          Invoice <bdi className="wrap-anywhere">{incident.reference}</bdi> <StateBadge state={incident.state} />{" "}
          <BankLabel mode={mode} />
        </>
      }
    >
      {certificate && (
        <CertificateNotice
          certificate={certificate}
          actions={
            <LinkButton size="sm" href={`/payouts/${id}/certificate`}>
              Open the certificate
            </LinkButton>
          }
        />
      )}
      <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_24rem] xl:grid-rows-[auto_1fr]">
        <div className="flex min-w-0 flex-col gap-5">
          <Recommendation view={view} canAct={canAct} />
          <Funding plan={view.decision.funding} conversions={view.conversions} />
          <Drafts canAct={canAct} incidentId={id} />
          <Attempts attempts={view.attempts} mode={mode} />
          <AgentPanel canAct={canAct} incidentId={id} />
        </div>
        <div className="flex min-w-0 flex-col gap-5 xl:row-span-2">
          <IncidentFacts view={view} />
          <Inbox canAct={canAct} incidentId={id} />
          <EvidenceCard view={view} canAct={canAct} />
          {canAct && <OwnerActions view={view} />}
          {canAct && payouts.sandbox && <Simulator view={view} mode={mode} />}
        </div>
        <History view={view} cursor={cursor} />
      </div>
    </Page>
  );
}
