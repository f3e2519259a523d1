import { Actor } from "@/components/people/actor";
import { CodeBlock, Detail, Details, Mono, TextLink, Time, hrefWith } from "@/components/ui";
import type { StoredEvent } from "@/lib/ledger/chain";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

function Subject({ subject }: { subject: string }): ReactNode {
  const paymentId = /^payments:(\w+)$/.exec(subject)?.[1];
  return (
    <span className="flex flex-wrap gap-x-3">
      <Mono>{subject}</Mono>
      <TextLink href={hrefWith("/ledger", { subject })}>Only its events</TextLink>
      {paymentId && <TextLink href={`/r/${paymentId}`}>Receipt</TextLink>}
    </span>
  );
}

export function Events({ events }: { events: StoredEvent[] }): ReactNode {
  return (
    <ol className="divide-y">
      {events.map((event) => (
        <li key={event.seq}>
          <details className="group">
            <summary
              data-row-link
              className="flex tap list-none items-center gap-3 gutter py-2 -outline-offset-2 hover:bg-canvas"
            >
              <ChevronRight className="size-3.5 shrink-0 text-muted group-open:rotate-90" aria-hidden />
              <span className="min-w-6 text-right text-muted tabular-nums">{event.seq}</span>
              <span className="min-w-0 flex-1 truncate font-medium first-letter:uppercase">
                {event.type.replace(/[._]/g, " ")}
              </span>
              <span className="min-w-0 flex-1 truncate font-mono text-xs text-muted max-xl:hidden">
                {event.subject}
              </span>
              <span className="w-44 truncate text-muted max-md:hidden">
                <Actor id={event.actor} />
              </span>
              <span className="text-right text-muted">
                <Time at={event.at} />
              </span>
            </summary>
            <div className="space-y-3 border-t bg-canvas gutter py-3">
              <Details>
                <Detail label="Type" code={event.type} />
                <Detail label="When">
                  <Time at={event.at} format="full" />
                </Detail>
                <Detail label="By">
                  <Actor id={event.actor} />
                </Detail>
                <Detail label="Changed">{event.subject && <Subject subject={event.subject} />}</Detail>
                <Detail label="Topic">{event.topic}</Detail>
                <Detail label="Hash" code={event.hash} />
              </Details>
              {/* Shown as stored, since the hash covers these exact characters and a damaged row may not parse. */}
              {event.data !== "{}" && <CodeBlock>{event.data}</CodeBlock>}
            </div>
          </details>
        </li>
      ))}
    </ol>
  );
}
