import type { Runtime } from "@/lib/runtime/runtime";
import { perObject } from "@/lib/core/memoize";
import type { ToolContext } from "./tool";

export type NamedCall = Pick<ToolContext, "runtime" | "caller" | "callId">;

export const nameOf = ({ caller, callId }: NamedCall): string => `${caller.id} ${callId}`;

const running = perObject((_: Runtime) => new Map<AbortController, string>());

/** Runs `work` with a signal that fires when its client leaves or cancels, when the time is up, and when it ends. */
export async function untilCancelled<Result>(
  context: ToolContext,
  limitMs: number,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const calls = running(context.runtime);
  const stop = new AbortController();
  calls.set(stop, nameOf(context));
  const deadline = setTimeout(() => stop.abort(), limitMs);
  try {
    return await work(AbortSignal.any([context.signal, stop.signal]));
  } finally {
    clearTimeout(deadline);
    calls.delete(stop);
    stop.abort();
  }
}

/** A client may cancel in a request of its own and leave the call's stream open. It will not read that answer. */
export function stopCancelled(call: NamedCall): void {
  for (const [stop, name] of running(call.runtime)) if (name === nameOf(call)) stop.abort();
}
