import { connectMerchants } from "@/lib/adapters/merchants/client";
import { createPassageJudge } from "@/lib/adapters/models/checks/passage-judge";
import { createPrivatePanel } from "@/lib/adapters/models/checks/private-panel";
import { createTaskChecker } from "@/lib/adapters/models/checks/task-check";
import { createEventSink } from "@/lib/adapters/notify/events";
import { createPusher } from "@/lib/adapters/notify/push";
import { createWebhookNotifier } from "@/lib/adapters/notify/webhook";
import { createReppoPanel } from "@/lib/adapters/reppo/panel";
import type { AlertPorts } from "@/lib/alerts/alert";
import { openEventFeed } from "@/lib/alerts/event-feed";
import { connectRail } from "@/lib/config/rails";
import { linkBase } from "@/lib/identity/passkey-origin";
import type { Ports } from "@/lib/payments/engine";
import type { Merchants } from "@/lib/payments/merchants";
import type { OpenStore } from "./store";

export interface LivePorts {
  /** Only those that the settings set up: a key is never present with an undefined value. */
  ports: Ports;
  close(): Promise<void>;
}

async function connectAlerts(store: OpenStore, guarded: Merchants): Promise<AlertPorts> {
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

/** The real services that the settings name. Outside live mode, mocks fill the gaps. */
export async function connectLivePorts(store: OpenStore): Promise<LivePorts> {
  const { config, secret, clock, log } = store;
  const { serv, reppo, privatePanel, dataDir, privateHosts } = config;
  const merchants = connectMerchants({ privateHosts, ...config.limits });
  const connected = await connectRail(config, { dataDir, secret, merchants, clock, log });
  const ports: Ports = config.live ? { merchants } : {};
  if (connected) ports.rail = connected.rail;
  if (connected?.stepUp) ports.stepUp = connected.stepUp;
  if (connected?.directory) ports.directory = connected.directory;
  if (serv) ports.checker = createTaskChecker(serv);
  if (serv && config.secondOpinionMicros) ports.passageJudge = createPassageJudge(serv, config.secondOpinionMicros);
  if (privatePanel) ports.panel = createPrivatePanel(privatePanel);
  else if (reppo) ports.panel = createReppoPanel(reppo);
  Object.assign(ports, await connectAlerts(store, merchants));
  return { ports, close: async () => void (await Promise.all([connected?.close?.(), merchants.close()])) };
}
