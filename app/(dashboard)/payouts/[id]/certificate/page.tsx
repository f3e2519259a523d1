import { CertificateNotice, WalletLines } from "@/components/payouts/incident/certificate";
import { NotSetUp } from "@/components/payouts/not-set-up";
import { ProofButton } from "@/components/proofs/proof-button";
import { Card, Detail, Details, MockLabel, Page, PrintButton, Stat, Stats, TextLink, Time } from "@/components/ui";
import { formatMoney } from "@/lib/core/money/currency";
import { guardedPage } from "@/lib/http/pages/guard";
import { listCertificates, readCertificate } from "@/lib/payouts/reconcile/certificate";
import type { Metadata } from "next";
import { notFound } from "next/navigation";

export const metadata: Metadata = { title: "Certificate" };

export default guardedPage<"id">("viewer", async ({ runtime, params: { id }, query }) => {
  if (!runtime.payouts) return <NotSetUp />;
  const certificate = await readCertificate(runtime.payouts, id, query.certificate);
  if (!certificate) notFound();
  const { body } = certificate;
  const all = await listCertificates(runtime.db.read, id);
  const others = all.filter((other) => other.id !== certificate.id);
  const isVoid = certificate.status !== "valid";
  return (
    <Page
      title={isVoid ? "Void certificate" : "Reconciliation certificate"}
      back={{ href: `/payouts/${id}`, label: "Incident" }}
      actions={
        <>
          <PrintButton />
          {all[0]?.id === certificate.id && (
            <ProofButton path={`/api/payouts/incidents/${id}/certificate/proof`} of={certificate.id} />
          )}
        </>
      }
      description={
        <>
          Invoice <bdi>{body.reference}</bdi> from <bdi>{body.supplierName}</bdi> ({body.payee}), through{" "}
          {body.bank.name} <MockLabel mode={body.bank.mode} />
        </>
      }
    >
      <CertificateNotice of={certificate} />
      {isVoid ? (
        <p className="text-muted">
          This proves no payment. The wallet lines below are as they stood when it was signed.
        </p>
      ) : (
        <Stats>
          <Stat label="Owed" value={formatMoney(body.owed)} />
          <Stat
            label={body.chargesShared === false ? "Received" : "Sent"}
            value={formatMoney(body.received)}
            hint={body.chargesShared && "Other banks may have kept part"}
          />
          <Stat label="Fees" value={formatMoney(body.fees)} />
          <Stat label="Refunds" value={formatMoney(body.refunds)} />
          <Stat label="Net from transfers" value={formatMoney(body.netWalletMovement)} />
        </Stats>
      )}
      {body.transfers.map(({ id: transferId, shortReference, status, failureCode, lines }) => (
        <WalletLines
          key={transferId}
          title={`Transfer ${shortReference}`}
          about={[isVoid ? "Void" : status, failureCode, transferId].filter(Boolean).join(" · ")}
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
          <Detail label="Certificate" code={certificate.id} />
          <Detail label="Issued">
            <Time at={body.issuedAt} format="full" /> by {body.issuedBy}
          </Detail>
          <Detail label="Other certificates">
            {others.length > 0 &&
              others.map((other) => (
                <p key={other.id}>
                  <TextLink href={`/payouts/${id}/certificate?certificate=${other.id}`}>
                    Issued <Time at={other.issuedAt} format="full" />
                  </TextLink>
                </p>
              ))}
          </Detail>
          <Detail label="Payment" code={body.paymentId} />
          <Detail label="Ledger head" code={`#${body.ledgerHead.seq} ${body.ledgerHead.hash}`} />
          <Detail label="Fingerprint" code={certificate.fingerprint} />
          <Detail label="Signature" code={certificate.signature} />
        </Details>
      </Card>
    </Page>
  );
});
