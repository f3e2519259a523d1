import { postForResponse } from "./post";
import type { RunEvent } from "@/lib/http/routes/payouts/agent";

export const RUN_PATH = "/api/payouts/agent/run";

/** Starts a run and follows it to its end. Aborting, or closing the tab, cancels it. */
export async function followRun(order: object, signal: AbortSignal, onEvent: (event: RunEvent) => void): Promise<void> {
  const { body } = await postForResponse(RUN_PATH, JSON.stringify(order), signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const frames = (pending + chunk.value).split("\n\n");
    pending = frames.pop() ?? "";
    for (const frame of frames) onEvent(JSON.parse(frame.slice("data: ".length)) as RunEvent);
  }
}
