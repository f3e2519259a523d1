// The entry of the thread that screens long answers. It is bundled by itself, and `long-scans.ts` starts it.
import { constants, setPriority } from "node:os";
import { parentPort } from "node:worker_threads";
import { sanitizeBody } from "@/lib/screening/sanitize";
import type { Scan } from "./long-scans";

// On Linux this is the thread's own priority, so payments get the cores first. Elsewhere it would be the process's.
if (process.platform === "linux") setPriority(constants.priority.PRIORITY_LOW);

parentPort?.on("message", ({ bytes, contentType, mode }: Scan) => {
  void sanitizeBody(bytes, contentType, mode, async () => undefined).then((found) => parentPort?.postMessage(found));
});
