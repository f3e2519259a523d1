import { deliverDueAlerts } from "@/lib/alerts/delivery";
import type { Runtime } from "@/lib/runtime/runtime";
import { after } from "next/server";

/** A write may have set a payment going. A host with no long-lived process would freeze it once the reply is sent. */
export function keepDriving(runtime: Runtime): void {
  if (runtime.config.background) return;
  after(async () => {
    await runtime.worker.settled();
    await deliverDueAlerts(runtime);
  });
}
