import { deliverDueAlerts } from "@/lib/alerts/delivery";
import { getRuntime } from "@/lib/runtime/current";
import type { Runtime } from "@/lib/runtime/runtime";
import { after } from "next/server";
import type { Route } from "./route";

export async function finishDriving(runtime: Runtime): Promise<void> {
  await runtime.worker.settled();
  await deliverDueAlerts(runtime);
}

/** For a route that sets a payment going. A host with no long-lived process would freeze it once the reply is sent. */
export function keepDriving(route: Route): Route {
  async function handle(request: Request): Promise<Response> {
    const response = await route(request);
    const runtime = response.ok ? await getRuntime() : undefined;
    if (runtime && !runtime.config.background) after(() => finishDriving(runtime));
    return response;
  }
  return Object.assign(handle, route);
}
