import { METHOD_LABELS } from "@/components/payouts/labels";
import { Card, Detail, Details, Mono, Notice, TextLink, Time } from "@/components/ui";
import type { Certificate } from "@/lib/payouts/reconcile/certificate";
import type { IncidentView } from "@/lib/payouts/views/incident";
import Link from "next/link";
import type { ReactNode } from "react";

export function IncidentFacts({ view: { incident, supplier } }: { view: IncidentView }): ReactNode {
  return (
    <Card title="Invoice">
      <Details>
        <Detail label="Supplier">
          <Link href={`/payees/${incident.payee}`} className="link wrap-anywhere">
            {incident.payee}
          </Link>
        </Detail>
        <Detail label="Account">
          {supplier ? `${supplier.account} by ${METHOD_LABELS[supplier.method]}` : "No longer registered"}
        </Detail>
        <Detail label="Opened">
          <Time at={incident.createdAt} />
        </Detail>
        <Detail label="Payment">
          <TextLink href={`/r/${incident.paymentId}`}>Open the receipt</TextLink>
        </Detail>
        <Detail label="Incident">
          <Mono>{incident.id}</Mono>
        </Detail>
      </Details>
    </Card>
  );
}

export function CertificateNotice({
  certificate,
  actions,
}: {
  certificate: Certificate;
  actions?: ReactNode;
}): ReactNode {
  const { status, revokedBecause } = certificate;
  if (status === "valid")
    return (
      <Notice tone="good" title="Certificate valid" actions={actions}>
        Paid once, and every wallet line ties.
      </Notice>
    );
  return (
    <Notice tone="bad" title={`Certificate ${status}`} actions={actions}>
      {status === "revoked" ? revokedBecause : "Its signature does not match its contents. Do not rely on it."}
    </Notice>
  );
}
