import { createKite, type Kite } from "@/lib/adapters/kite/kite";
import { createPrivatePanel } from "@/lib/adapters/models/checks/private-panel";
import { createWebhookNotifier } from "@/lib/adapters/notify/webhook";
import { createReppoPanel } from "@/lib/adapters/reppo/panel";
import { createTaskChecker } from "@/lib/adapters/models/checks/task-check";
import { x402RailFrom } from "@/lib/adapters/x402/from-settings";
import { createWalletPriceCheck } from "@/lib/adapters/x402/price-check";
import type { Ports } from "@/lib/payments/engine";
import type { OpenStore } from "./store";

export interface LivePorts {
  /** Only those that the settings set up: a key is never present with an undefined value. */
  ports: Ports;
  close(): Promise<void>;
}

export function connectKite({ config, clock, log }: Pick<OpenStore, "config" | "clock" | "log">): Kite {
  const quote = createWalletPriceCheck({ privateHosts: config.privateHosts });
  return createKite({ ...config.kite, quote, clock, log });
}

/** The real services that the settings name. Outside live mode, mocks fill the gaps. */
export async function connectLivePorts(store: OpenStore): Promise<LivePorts> {
  const { config, secret, clock } = store;
  const { serv, reppo, privatePanel, notifyUrl, publicUrl, dataDir, privateHosts } = config;
  const kite = config.rail === "kite" ? connectKite(store) : undefined;
  const ports: Ports = kite ? { rail: kite.rail, stepUp: kite.stepUp, directory: kite.directory } : {};
  if (config.rail === "x402") ports.rail = x402RailFrom({ ...config.x402, dataDir, secret, privateHosts, clock });
  if (serv) ports.checker = createTaskChecker(serv);
  if (privatePanel) ports.panel = createPrivatePanel({ members: privatePanel });
  else if (reppo) ports.panel = createReppoPanel(reppo);
  if (notifyUrl) ports.notifier = createWebhookNotifier({ url: notifyUrl, publicUrl });
  return { ports, close: async () => kite?.close() };
}
