import { updatePayment } from "./books/payment-rows";
import type { Firewall, Work } from "./firewall";
import type { Payment } from "./payment";
import { savePayment } from "./save";
import { restingUntil } from "./transitions";

/** Commits a worker's next state for a payment. If its lease has gone meanwhile, everything rolls back. */
export function commit(
  firewall: Firewall,
  payment: Payment,
  verb: string,
  next: (work: Work) => Payment | Promise<Payment>,
): Promise<Payment> {
  return firewall.db.write(async (tx) => {
    const work = { firewall, tx };
    const draft = await next(work);
    return savePayment(work, payment, draft, { verb: draft.waitsOn === "halt" ? "parked" : verb });
  });
}

/** Commits a new due time and nothing else. No sealed column changes, so a quiet poll adds nothing to the ledger. */
export async function rest(firewall: Firewall, payment: Payment, dueAt: number | null): Promise<Payment> {
  const resting = { ...restingUntil(payment, dueAt), fence: payment.fence + 1 };
  await firewall.db.write((tx) => updatePayment(tx.sql, payment, resting));
  return resting;
}

/** A poll's pause grows with the time already waited. */
export function backoff(waitedMs: number, leastMs: number, mostMs: number): number {
  return Math.round(Math.max(leastMs, Math.min(mostMs, waitedMs / 4)));
}

/** What an outside service said may echo a credential, and is cleaned before it is stored. */
export function withoutSecrets<Value>({ hideSecrets }: Firewall, value: Value): Value {
  const json = JSON.stringify(value);
  const clean = hideSecrets(json);
  return clean === json ? value : (JSON.parse(clean) as Value);
}
