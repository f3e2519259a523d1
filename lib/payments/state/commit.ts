import { isTripwireError } from "@/lib/core/errors";
import { retry } from "@/lib/core/retry";
import type { PaymentEngine, Work } from "@/lib/payments/engine";
import { restingUntil } from "./lease";
import type { Payment } from "./payment";
import { updateLease } from "./rows";
import { savePayment } from "./save";

type NextState = (work: Work) => Payment | Promise<Payment>;

/** Commits a worker's next state for a payment. If its lease has gone meanwhile, everything rolls back. */
export function commit(engine: PaymentEngine, payment: Payment, verb: string, next: NextState): Promise<Payment> {
  return engine.db.write(async (tx) => {
    const work = { engine, tx };
    const draft = await next(work);
    return savePayment(work, payment, draft, { verb: draft.waitsOn === "halt" ? "parked" : verb });
  });
}

/**
 * The same for an answer that was paid for and cannot be had again, so a passing fault of the database is waited out.
 * The fence makes a repeat safe, even of a commit that was in fact made.
 */
export function commitAnswer(engine: PaymentEngine, payment: Payment, verb: string, next: NextState): Promise<Payment> {
  return retry(() => commit(engine, payment, verb, next), {
    retries: 6,
    pauseMs: 125,
    ifError: (error) => isTripwireError(error) && error.code === "unavailable" && !engine.closing.aborted,
  });
}

/** Commits a new due time and nothing else. No sealed column changes, so a quiet poll adds nothing to the ledger. */
export async function rest(engine: PaymentEngine, payment: Payment, dueAt: number | null): Promise<Payment> {
  const resting = { ...restingUntil(payment, dueAt), fence: payment.fence + 1 };
  await engine.db.write((tx) => updateLease(tx.sql, payment, resting));
  return resting;
}

/** What an outside service said may echo a credential, and is cleaned before it is stored. */
export function withoutSecrets<Value>({ hideSecrets }: PaymentEngine, value: Value): Value {
  const json = JSON.stringify(value);
  const clean = hideSecrets(json);
  return clean === json ? value : (JSON.parse(clean) as Value);
}
