import { loadConfig } from "@/lib/config/config";
import { createRuntime, type Runtime } from "./runtime";

// Next gives pages, routes and the proxy each their own copy of a module. Only `globalThis` is common to them.
const shared = globalThis as { tripwireRuntime?: Promise<Runtime> };

/** The launcher hands over the runtime it made. */
export function setRuntime(runtime: Runtime): void {
  shared.tripwireRuntime = Promise.resolve(runtime);
}

/** This process's runtime. Under plain Next the first call makes it, and a failure is tried again by the next. */
export function getRuntime(): Promise<Runtime> {
  shared.tripwireRuntime ??= (async () => createRuntime(loadConfig()))().catch((error: unknown) => {
    shared.tripwireRuntime = undefined;
    throw error;
  });
  return shared.tripwireRuntime;
}
