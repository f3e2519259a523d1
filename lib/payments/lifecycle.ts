import type { PaymentEngine } from "./engine";
import type { Payment } from "./state/payment";
import { runConfirm } from "./phases/confirm";
import { runOwner } from "./phases/owner";
import { runPanel } from "./phases/panel";
import { runQuote } from "./phases/quote";
import { runSend } from "./phases/send";
import { runSharedReview } from "./phases/split-review";
import { runStart } from "./phases/start";
import { runTaskCheck } from "./phases/task-check";
import { finished } from "./state/transitions";

type Phase = (engine: PaymentEngine, payment: Payment, resumed: boolean) => Promise<Payment>;

const PHASES: Record<Payment["phase"], Phase> = {
  share_review: runSharedReview,
  quote: runQuote,
  check: runTaskCheck,
  panel: runPanel,
  owner: runOwner,
  start: runStart,
  send: runSend,
  confirm: runConfirm,
  done: async (_engine, payment) => finished(payment),
};

/**
 * Takes a payment one step: at most one call to the outside world, then one commit. `resumed` says that the
 * payment was claimed from the database, so whatever its last worker was about to do may already have happened.
 */
export function advance(engine: PaymentEngine, payment: Payment, resumed: boolean): Promise<Payment> {
  return PHASES[payment.phase](engine, payment, resumed);
}
