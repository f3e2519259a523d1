import { METHOD_LABELS } from "@/components/payouts/labels";
import { Actor } from "@/components/people/actor";
import { ScreenedText } from "@/components/receipt/screened-text";
import { Card, Detail, Details, Pager, TextLink, Time, TimelineItem, type Tone } from "@/components/ui";
import type { HistoryEntry } from "@/lib/payouts/views/history";
import type { IncidentView } from "@/lib/payouts/views/incident";
import type { ReactNode } from "react";

export function IncidentFacts({ view: { incident, supplier } }: { view: IncidentView }): ReactNode {
  return (
    <Card title="Invoice">
      <Details>
        <Detail label="Supplier">
          <TextLink href={`/payees/${incident.payee}`} className="link wrap-anywhere">
            {incident.payee}
          </TextLink>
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
        <Detail label="Incident" code={incident.id} />
      </Details>
    </Card>
  );
}

function toneOf({ type }: HistoryEntry): Tone {
  if (/refused|revoked/.test(type)) return "bad";
  return type === "certificate.issued" ? "good" : "neutral";
}

export function History({ view }: { view: IncidentView }): ReactNode {
  return (
    <Card title="History" description="From the ledger, newest first." flush>
      <div className="p-4 wrap-anywhere sm:px-5">
        <ol>
          {view.history.map((entry) => (
            <TimelineItem
              key={entry.seq}
              tone={toneOf(entry)}
              title={
                <span className="font-normal">
                  <ScreenedText text={entry.text} />
                </span>
              }
              meta={
                <>
                  <Actor id={entry.actor} /> · <Time at={entry.at} />
                </>
              }
            />
          ))}
        </ol>
      </div>
      <Pager nextCursor={view.historyCursor} />
    </Card>
  );
}
