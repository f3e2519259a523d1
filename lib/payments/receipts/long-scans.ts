import { once } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { MINUTE } from "@/lib/core/time";
import { sanitizeBody, type Sanitized, type SanitizeMode } from "@/lib/screening/sanitize";
import { packagePath } from "@/lib/system/package-path";

/** Between stretches of a scan on the main thread: time enough for another payment to take several steps. */
const PAUSE_MS = 10;
const IDLE_MS = MINUTE;
/**
 * Under a limit below 2 GB, V8 collects garbage much sooner, as `tripwire start` has it do anyway and `next start` does
 * not. A far lower one would leave no room for the costliest answer, ten megabytes of empty JSON objects.
 */
const HEAP = { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 512 };

export interface Scan {
  bytes: Uint8Array;
  contentType: string;
  mode: SanitizeMode;
}

let thread: Worker | undefined;
let retiring: NodeJS.Timeout | undefined;

export function scanHere({ bytes, contentType, mode }: Scan): Promise<Sanitized> {
  return sanitizeBody(bytes, contentType, mode, () => sleep(PAUSE_MS));
}

function retire(): void {
  void thread?.terminate();
  thread = undefined;
}

/** One at a time, on a thread that lives while there is work. A serverless host has no bundle to start it from. */
export async function scanAside(scan: Scan): Promise<Sanitized> {
  const entry = packagePath("dist", "screening-thread.js");
  if (!thread && !existsSync(entry)) return scanHere(scan);
  clearTimeout(retiring);
  // Not `new Worker`, which Next would try to bundle.
  thread ??= Reflect.construct(Worker, [entry, { execArgv: [], resourceLimits: HEAP }]) as Worker;
  thread.ref();
  thread.postMessage(scan);
  try {
    return (await once(thread, "message"))[0] as Sanitized;
  } catch (error) {
    retire();
    throw error;
  } finally {
    thread?.unref();
    retiring = setTimeout(retire, IDLE_MS).unref();
  }
}
