import type { ReactNode } from "react";
import { ScreenedText } from "@/components/receipt/screened-text";
import { Card } from "@/components/ui/card";
import { Pager } from "@/components/ui/pager";
import { Time } from "@/components/ui/time";
import { Timeline, TimelineItem } from "@/components/ui/timeline";
import type { Tone } from "@/components/ui/tone";
import type { HistoryEntry } from "@/lib/payouts/views/history";
import type { IncidentView } from "@/lib/payouts/views/incident";

function toneOf({ type }: HistoryEntry): Tone {
  if (/refused|revoked/.test(type)) return "bad";
  return type === "certificate.issued" ? "good" : "neutral";
}

export function History({ view, cursor }: { view: IncidentView; cursor?: string }): ReactNode {
  return (
    <Card title="History" description="From the ledger, newest first." flush>
      <div className="p-4 wrap-anywhere sm:px-5">
        <Timeline>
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
                  {entry.actor} · <Time at={entry.at} />
                </>
              }
            />
          ))}
        </Timeline>
      </div>
      <Pager path={`/payouts/${view.incident.id}`} query={{ cursor }} nextCursor={view.historyCursor} />
    </Card>
  );
}
