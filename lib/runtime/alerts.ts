import { createEventSink } from "@/lib/adapters/notify/events";
import { createPusher } from "@/lib/adapters/notify/push";
import { createWebhookNotifier } from "@/lib/adapters/notify/webhook";
import type { AlertPorts } from "@/lib/alerts/alert";
import { deliverDueAlerts } from "@/lib/alerts/delivery";
import { feedEvents, openEventFeed } from "@/lib/alerts/event-feed";
import { MINUTE, SECOND } from "@/lib/core/time";
import { linkBase } from "@/lib/identity/passkey-origin";
import type { PaymentEngine } from "@/lib/payments/engine";
import type { Merchants } from "@/lib/payments/merchants";
import { remindOfWaiting } from "@/lib/payments/alerts";
import type { Chore } from "./chores/background";
import { stageDigest } from "./chores/digest";
import { publishHead } from "./chores/head-alert";
import type { OpenStore } from "./store";

export async function connectAlerts(store: OpenStore, guarded: Merchants): Promise<AlertPorts> {
  const { alerts, publicDemo } = store.config;
  const publicUrl = linkBase(store.config);
  const { chat, mail, events } = alerts;
  if (events) await openEventFeed(store);
  return {
    ...(chat && { notifier: { ...createWebhookNotifier({ url: chat.url, publicUrl }), topics: chat.topics } }),
    ...(mail && { mailer: (await import("@/lib/adapters/notify/email")).createMailer({ ...mail, publicUrl }) }),
    ...(events && { eventSink: createEventSink(events) }),
    ...(!publicDemo && { pusher: createPusher({ secret: store.secret, publicUrl, guarded }) }),
  };
}

export function alertChores(runtime: PaymentEngine & OpenStore): Chore[] {
  return [
    { name: "alerts", everyMs: SECOND / 4, run: () => deliverDueAlerts(runtime) },
    { name: "event feed", everyMs: SECOND / 4, run: () => feedEvents(runtime) },
    { name: "reminders", everyMs: 10 * SECOND, run: () => remindOfWaiting(runtime) },
    { name: "digest", everyMs: MINUTE, run: () => stageDigest(runtime) },
    { name: "published head", everyMs: MINUTE, run: () => publishHead(runtime) },
  ];
}
