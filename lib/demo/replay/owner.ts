import { answerStepUp, approvalTerms } from "@/lib/payments/actions";
import type { PaymentEngine } from "@/lib/payments/engine";
import { submitIntent } from "@/lib/payments/lifecycle";
import type { Payment } from "@/lib/payments/state/payment";
import { requirePayment } from "@/lib/payments/state/rows";
import type { PaymentWorker } from "@/lib/payments/worker";
import type { Arrival } from "./traffic";

/** The simulated owner knows the label, and answers at once. */
export async function seeThrough(
  engine: PaymentEngine,
  worker: PaymentWorker,
  { request, fraud }: Arrival,
): Promise<Payment> {
  let { payment } = await submitIntent(engine, request, request.agentId);
  while (payment.phase !== "done") {
    await worker.settled();
    payment = await requirePayment(engine.db.read, payment.id);
    if (payment.phase === "done") break;
    if (payment.status !== "pending_human") throw new Error(`A replayed payment stopped in phase ${payment.phase}`);
    const answer = fraud ? "declined" : "approved";
    payment = await answerStepUp(engine, payment.id, {
      answer,
      terms: approvalTerms(payment),
      actor: "owner",
      how: "simulated",
    });
  }
  return payment;
}
