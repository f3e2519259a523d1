import { connectMerchants } from "@/lib/adapters/merchants/client";
import { createPassageJudge } from "@/lib/adapters/models/checks/passage-judge";
import { createPrivatePanel } from "@/lib/adapters/models/checks/private-panel";
import { createTaskChecker } from "@/lib/adapters/models/checks/task-check";
import { createReppoPanel } from "@/lib/adapters/reppo/panel";
import { connectRail } from "@/lib/config/rails";
import type { Ports } from "@/lib/payments/engine";
import { connectAlerts } from "./alerts";
import type { OpenStore } from "./store";

export interface LivePorts {
  /** Only those that the settings set up: a key is never present with an undefined value. */
  ports: Ports;
  close(): Promise<void>;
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
