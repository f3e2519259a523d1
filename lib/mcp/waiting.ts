import { SECOND } from "@/lib/core/time";
import { waitForPayment } from "@/lib/payments/receipts/wait";
import { isFinished, type Payment } from "@/lib/payments/state/payment";
import type { ToolContext } from "./tool";

export const PROGRESS_EVERY_MS = 10 * SECOND;
const DEFAULT_WAIT_SECONDS = 120;
/** A client that hears no progress commonly gives up after a minute, and an agent that sees a timeout pays again. */
const SILENT_WAIT_SECONDS = 50;

export function usualWaitSeconds({ progress }: ToolContext): number {
  return progress ? DEFAULT_WAIT_SECONDS : SILENT_WAIT_SECONDS;
}

/** Waits for a payment's decision and the whole of its answer, and tells the client of each change. */
export async function follow(first: Payment, waitSeconds: number, context: ToolContext): Promise<Payment> {
  const { runtime, progress, signal } = context;
  const endsAt = performance.now() + waitSeconds * SECOND;
  let payment = first;
  while (!isFinished(payment) && performance.now() < endsAt && !signal.aborted && !runtime.closing.aborted) {
    const { id, status, requestKey } = payment;
    progress?.(`${id} is ${status}${requestKey ? ` (requestKey ${requestKey})` : ""}.`);
    const sliceMs = Math.min(PROGRESS_EVERY_MS, endsAt - performance.now());
    const until = (latest: Payment): boolean => latest.status !== status || isFinished(latest);
    payment = await waitForPayment(runtime, payment, sliceMs, { signal, until });
    await context.requireAdmitted();
  }
  return payment;
}
