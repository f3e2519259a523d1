import { ActionButton } from "@/components/actions";
import { ScreenedText } from "@/components/receipt/screened-text";
import { Badge, Card, MockLabel, Time } from "@/components/ui";
import { describeEvidence, listMessages } from "@/lib/payouts/suppliers/inbox/messages";
import { type Reading, wholeText } from "@/lib/payouts/suppliers/inbox/reader";
import { getRuntime } from "@/lib/runtime/current";
import type { ReactNode } from "react";
import { AddMessage } from "./add-message";

function Findings({ reading }: { reading: Reading }): ReactNode {
  const { evidence, widened, summary, reader, mode } = reading;
  return (
    <div className="space-y-1 text-small">
      <p>{describeEvidence(evidence).join(" ") || "It raised nothing."}</p>
      {summary && <p className="text-muted italic">{summary}</p>}
      <p className="text-xs text-muted">
        {reader} <MockLabel mode={mode} />
        {widened.length > 0 && ` · code raised ${widened.length} of these`}
      </p>
    </div>
  );
}

export async function Inbox({ canAct, incidentId }: { canAct: boolean; incidentId: string }): Promise<ReactNode> {
  const messages = await listMessages((await getRuntime()).db.read, incidentId);
  const path = `/api/payouts/incidents/${incidentId}/inbox`;
  return (
    <Card id="inbox" title="Inbox" description="An agent never sees these words, only yes-or-no findings.">
      {messages.map((message) => (
        <article key={message.id} className="space-y-2 border-b pb-4 wrap-anywhere">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
            <span className="font-medium text-ink">
              <ScreenedText text={message.sender ?? "Sender not given"} />
            </span>
            {message.replyTo && <ScreenedText text={`replies go to ${message.replyTo}`} />}
            <Time at={message.receivedAt} />
            {!message.reading && <Badge label="Unread" tone="accent" />}
          </div>
          <blockquote
            tabIndex={0}
            className="max-h-60 overflow-y-auto rounded-lg bg-sunken p-3 text-small whitespace-pre-wrap"
          >
            <ScreenedText text={wholeText(message)} />
          </blockquote>
          {message.reading && <Findings reading={message.reading} />}
          {!message.reading && canAct && (
            <ActionButton
              label="Read"
              size="sm"
              variant="primary"
              path={`${path}/read`}
              body={{ messageId: message.id }}
            />
          )}
        </article>
      ))}
      {canAct ? <AddMessage path={path} /> : messages.length === 0 && <p className="text-muted">No messages.</p>}
    </Card>
  );
}
