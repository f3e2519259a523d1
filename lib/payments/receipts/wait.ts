import type { PaymentEngine } from "@/lib/payments/engine";
import { isAnswered, type Payment } from "@/lib/payments/state/payment";
import { findPayment } from "@/lib/payments/state/rows";

/** How soon a change made by another process is noticed. */
const POLL_MS = 250;

export interface WaitOptions {
  signal?: AbortSignal;
  until?: (payment: Payment) => boolean;
}

/** Resolves with the payment once it has an answer, or as it stands when the time is up or the server closes. */
export function waitForPayment(
  engine: PaymentEngine,
  known: Payment,
  timeoutMs: number,
  options: WaitOptions = {},
): Promise<Payment> {
  const { signal, until = ({ status, state }: Payment): boolean => isAnswered(status) && state !== "collecting" } =
    options;
  if (timeoutMs <= 0 || until(known) || signal?.aborted) return Promise.resolve(known);
  return new Promise((resolve) => {
    let latest = known;
    const finish = (): void => {
      clearTimeout(deadline);
      clearInterval(poller);
      engine.changes.off(known.id, see);
      signal?.removeEventListener("abort", finish);
      resolve(latest);
    };
    const see = (payment: Payment | undefined): void => {
      if (payment && payment.fence > latest.fence) latest = payment;
      if (until(latest) || engine.closing.aborted) finish();
    };
    const deadline = setTimeout(finish, timeoutMs);
    const poller = setInterval(() => findPayment(engine.db.read, known.id).then(see, finish), POLL_MS);
    engine.changes.on(known.id, see);
    signal?.addEventListener("abort", finish);
  });
}
