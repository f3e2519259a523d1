import { WalletLines } from "@/components/payouts/incident/certificate";
import { CertificateNotice } from "@/components/payouts/incident/incident-facts";
import { NotSetUp } from "@/components/payouts/not-set-up";
import { ProofButton } from "@/components/proofs/proof-button";
import {
  Card,
  Detail,
  Details,
  MockLabel,
  Mono,
  Page,
  type PageProps,
  PrintButton,
  Stat,
  Stats,
  Time,
} from "@/components/ui";
import { formatMoney } from "@/lib/core/money/currency";
import { requirePage } from "@/lib/http/pages/guard";
import { readCertificate } from "@/lib/payouts/reconcile/certificate";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";

export const metadata: Metadata = { title: "Certificate" };

export default async function CertificatePage({ params }: PageProps<"id">): Promise<ReactNode> {
  const { id } = await params;
  const { runtime } = await requirePage("viewer", `/payouts/${id}/certificate`);
  if (!runtime.payouts) return <NotSetUp />;
  const certificate = await readCertificate(runtime.payouts, id);
  if (!certificate) notFound();
  const { body } = certificate;
  return (
    <Page
      title="Reconciliation certificate"
      back={{ href: `/payouts/${id}`, label: "Incident" }}
      actions={
        <>
          <PrintButton />
          <ProofButton path={`/api/payouts/incidents/${id}/certificate/proof`} of={certificate.id} />
        </>
      }
      description={
        <>
          Invoice <bdi>{body.reference}</bdi> from <bdi>{body.supplierName}</bdi> ({body.payee}), paid through{" "}
          {body.bank.name} <MockLabel mode={body.bank.mode} />
        </>
      }
    >
      <CertificateNotice certificate={certificate} />
      <Stats>
        <Stat label="Owed" value={formatMoney(body.owed)} />
        <Stat label="Received" value={formatMoney(body.received)} />
        <Stat label="Fees" value={formatMoney(body.fees)} />
        <Stat label="Refunds" value={formatMoney(body.refunds)} />
        <Stat label="Net from transfers" value={formatMoney(body.netWalletMovement)} />
      </Stats>
      {body.transfers.map(({ id: transferId, shortReference, status, failureCode, lines }) => (
        <WalletLines
          key={transferId}
          title={`Transfer ${shortReference}`}
          about={[status, failureCode, transferId].filter(Boolean).join(" · ")}
          lines={lines}
        />
      ))}
      {body.conversions.map(({ id: conversionId, buy, sell, rate, status, lines }) => (
        <WalletLines
          key={conversionId}
          title={`Conversion: ${formatMoney(buy)} for ${formatMoney(sell)}`}
          about={`${status} at ${rate} · ${conversionId}`}
          lines={lines}
        />
      ))}
      <Card title="Signature" description="Checked each time this page is drawn." className="break-inside-avoid">
        <Details>
          <Detail label="Certificate">
            <Mono>{certificate.id}</Mono>
          </Detail>
          <Detail label="Issued">
            <Time at={body.issuedAt} format="full" /> by {body.issuedBy}
          </Detail>
          <Detail label="Payment">
            <Mono>{body.paymentId}</Mono>
          </Detail>
          <Detail label="Ledger head">
            <Mono>
              #{body.ledgerHead.seq} {body.ledgerHead.hash}
            </Mono>
          </Detail>
          <Detail label="Fingerprint">
            <Mono>{certificate.fingerprint}</Mono>
          </Detail>
          <Detail label="Signature">
            <Mono>{certificate.signature}</Mono>
          </Detail>
        </Details>
      </Card>
    </Page>
  );
}
