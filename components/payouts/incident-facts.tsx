import Link from "next/link";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Mono } from "@/components/ui/code";
import { Detail, Details } from "@/components/ui/details";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Certificate } from "@/lib/payouts/reconcile/certificate";
import type { IncidentView } from "@/lib/payouts/views/incident";
import { METHOD_LABELS } from "./labels";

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
          <Link href={`/r/${incident.paymentId}`} className="link">
            Open the receipt
          </Link>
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
