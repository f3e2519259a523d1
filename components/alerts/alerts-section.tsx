import { BellOff } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Card, Dotted, EmptyState, Mono, Time } from "@/components/ui";
import { listChannels } from "@/lib/alerts/channels";
import { TOPIC_NAMES } from "@/lib/alerts/topics";
import { type ChannelView, mayManage, viewOf } from "@/lib/alerts/view";
import { requirePage } from "@/lib/http/pages/guard";
import { VIEWER } from "@/lib/identity/principal";
import { AddDevice, AddEmail, ChannelActions } from "./channel-forms";

function ChannelRow({ channel, whose }: { channel: ChannelView; whose?: string }): ReactNode {
  const { label, type, topics, lastSentAt, error, failedAt } = channel;
  const alerts = topics.length === TOPIC_NAMES.length ? "Every alert" : `Only ${topics.join(", ")}`;
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 gutter py-3">
      <div className="min-w-0 grow basis-64">
        <p className="font-medium">
          <bdi>{label}</bdi> {error && <Badge label="Failing" tone="bad" />}
        </p>
        <p className="note">
          <Dotted>
            {whose && <bdi>{whose}</bdi>}
            {type === "events" ? "Every event" : alerts}
            {lastSentAt ? (
              <>
                last delivered <Time at={lastSentAt} />
              </>
            ) : (
              "nothing delivered yet"
            )}
          </Dotted>
        </p>
        {failedAt && (
          <p className="text-small text-bad">
            Failed <Time at={failedAt} />. {error}
          </p>
        )}
      </div>
      <ChannelActions channel={channel} />
    </li>
  );
}

export async function AlertsSection(): Promise<ReactNode> {
  const { runtime, caller } = await requirePage("viewer");
  const { db, ports } = runtime;
  if (!ports.pusher || caller.id === VIEWER.id) return null;
  const channels = (await listChannels(db.read, ports)).filter((channel) => mayManage(caller, channel)).map(viewOf);
  return (
    <Card flush id="alerts" title="Alerts" description="Where you hear of a payment that needs you.">
      {channels.length === 0 && (
        <EmptyState icon={BellOff} title="Only the dashboard tells you">
          A payment that nobody answers expires unpaid.
        </EmptyState>
      )}
      <ul className="divide-y">
        {channels.map((channel) => (
          <ChannelRow
            key={channel.id}
            channel={channel}
            whose={channel.personId === caller.id ? undefined : channel.personName}
          />
        ))}
      </ul>
      <div className="flex flex-wrap items-center gap-2 border-t gutter py-3">
        <AddDevice publicKey={ports.pusher.publicKey} />
        {ports.mailer ? (
          <AddEmail />
        ) : (
          <p className="note">
            For email, set <Mono>NOTIFY_SMTP_URL</Mono>. For Slack, set <Mono>NOTIFY_WEBHOOK_URL</Mono>.
          </p>
        )}
      </div>
    </Card>
  );
}
