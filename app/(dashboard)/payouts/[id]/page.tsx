import { AgentPanel } from "@/components/payouts/agent/agent-panel";
import { CertificateNotice } from "@/components/payouts/incident/certificate";
import { EvidenceCard } from "@/components/payouts/incident/evidence";
import { History, IncidentFacts } from "@/components/payouts/incident/facts";
import { Attempts, Funding } from "@/components/payouts/incident/money-trail";
import { OwnerActions } from "@/components/payouts/incident/owner-actions";
import { Recommendation } from "@/components/payouts/incident/recommendation";
import { Simulator } from "@/components/payouts/incident/simulator";
import { StateBadge } from "@/components/payouts/labels";
import { Drafts } from "@/components/payouts/mail/drafts";
import { Inbox } from "@/components/payouts/mail/inbox";
import { NotSetUp } from "@/components/payouts/not-set-up";
import { LinkButton, MockLabel, Page } from "@/components/ui";
import { isTripwireError } from "@/lib/core/errors";
import { formatMoney } from "@/lib/core/money/currency";
import { actsAs } from "@/lib/identity/principal";
import { guardedPage } from "@/lib/http/pages/guard";
import { amountOf } from "@/lib/payouts/incidents/facts";
import { incidentQuerySchema } from "@/lib/payouts/views/board";
import { readIncident } from "@/lib/payouts/views/incident";
import type { Metadata } from "next";
import { notFound } from "next/navigation";

export const metadata: Metadata = { title: "Payout" };

export default guardedPage<"id">("viewer", async ({ runtime, caller, isOwner, params: { id }, query: { cursor } }) => {
  const { payouts } = runtime;
  if (!payouts) return <NotSetUp />;
  const before = incidentQuerySchema.shape.cursor.safeParse(cursor).data;
  const view = await readIncident(payouts, id, before).catch((error: unknown) => {
    if (isTripwireError(error) && error.code === "not_found") notFound();
    throw error;
  });
  const { incident, certificate } = view;
  const { mode } = payouts.bank;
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
          <MockLabel mode={mode} />
        </>
      }
    >
      {certificate && (
        <CertificateNotice
          of={certificate}
          actions={
            <LinkButton size="sm" href={`/payouts/${id}/certificate`}>
              Open the certificate
            </LinkButton>
          }
        />
      )}
      <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_24rem] xl:grid-rows-[auto_1fr]">
        <div className="flex min-w-0 flex-col gap-5">
          <Recommendation view={view} canAct={isOwner} />
          <Funding plan={view.decision.funding} conversions={view.conversions} />
          <Drafts canAct={isOwner} incidentId={id} />
          <Attempts attempts={view.attempts} mode={mode} />
          <AgentPanel canAct={isOwner} incidentId={id} />
        </div>
        <div className="flex min-w-0 flex-col gap-5 xl:row-span-2">
          <IncidentFacts view={view} />
          <Inbox canAct={isOwner} incidentId={id} />
          <EvidenceCard view={view} canAct={isOwner} />
          {actsAs(caller, "operator") && <OwnerActions view={view} isOwner={isOwner} />}
          {isOwner && payouts.sandbox && <Simulator view={view} mode={mode} />}
        </div>
        <History view={view} />
      </div>
    </Page>
  );
});
