import { createWebhookNotifier } from "@/lib/adapters/notify/webhook";
import type { Ports } from "@/lib/payments/firewall";
import type { OpenStore } from "./store";

export interface LivePorts {
  /** Only those that the settings set up: a key is never present with an undefined value. */
  ports: Ports;
  close(): Promise<void>;
}

/** The real services that the settings name. Outside live mode, stand-ins fill the gaps. */
export async function connectLivePorts({ config }: OpenStore): Promise<LivePorts> {
  const ports: Ports = {};
  if (config.notifyUrl) ports.notifier = createWebhookNotifier({ url: config.notifyUrl, publicUrl: config.publicUrl });
  return { ports, close: async () => undefined };
}
