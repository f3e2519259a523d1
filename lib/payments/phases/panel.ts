import { SECOND } from "@/lib/core/time";
import { signalTrust } from "@/lib/payees/records";
import type { PaymentEngine, Work } from "@/lib/payments/engine";
import type { Panel, PanelReply, PanelVerdict } from "@/lib/payments/ports";
import { type Payment, type RunningCheck, withDetails } from "@/lib/payments/state/payment";
import { noVerdict, subjectOf } from "./paid-check";
import { creditPayee } from "./trust";

function failed(cause: unknown, check: RunningCheck): PanelReply {
  return { state: "decided", verdict: { ...noVerdict(cause, check), signal: "none", judged: false } };
}

/** Submits once, and polls from then on. */
export async function hearFromPanel(
  engine: PaymentEngine,
  panel: Panel,
  payment: Payment,
  check: RunningCheck,
  resumed: boolean,
): Promise<PanelReply> {
  const { evaluationId, startedAt } = check;
  if (evaluationId === undefined) {
    // The submission may have been taken, and a second one would be charged too.
    if (resumed)
      return failed("Tripwire stopped while it was submitting this, and does not buy a second evaluation.", check);
    return panel.submit(await subjectOf(engine, payment)).catch((error: unknown) => failed(error, check));
  }
  if (engine.clock.now() - startedAt > panel.deadlineMs) {
    return failed(`${panel.name} did not finish within ${panel.deadlineMs / SECOND} s.`, check);
  }
  return panel.poll(evaluationId).catch(() => ({ state: "pending", evaluationId }));
}

/** What a verdict teaches about the payee, and about the panel's own track record. */
export async function learnFromPanel(work: Work, payment: Payment, verdict: PanelVerdict): Promise<Payment> {
  const actor = "panel";
  if (verdict.signal === "incident") {
    await signalTrust(work.engine, work.tx, payment.payeeGroup, { type: "incident" }, { actor, paymentId: payment.id });
  }
  const credited = verdict.signal === "clean" ? await creditPayee(work, payment, actor) : payment;
  const referred = verdict.judged && verdict.outcome === "escalate";
  return withDetails(credited, { panel: verdict.outcome === "pass" ? "passed" : referred ? "referred" : undefined });
}
