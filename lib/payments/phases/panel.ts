import { SECOND } from "@/lib/core/time";
import { signalTrust } from "@/lib/payees/records";
import { creditPayee } from "./climb";
import { commitAnswer, rest } from "@/lib/payments/state/commit";
import type { PaymentEngine } from "@/lib/payments/engine";
import { type Payment, type RunningCheck, withDetails } from "@/lib/payments/state/payment";
import type { Panel, PanelReply, PanelVerdict } from "@/lib/payments/ports";
import { restingUntil } from "@/lib/payments/state/transitions";
import { beginCheck, noVerdict, recordVerdict, subjectOf } from "./paid-check";

function failed(cause: unknown, check: RunningCheck): PanelReply {
  return { state: "decided", verdict: { ...noVerdict(cause, check), signal: "none", judged: false } };
}

async function hearFrom(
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

function recordPanelVerdict(engine: PaymentEngine, payment: Payment, verdict: PanelVerdict): Promise<Payment> {
  return commitAnswer(engine, payment, "reviewed", async (work) => {
    const actor = "panel";
    if (verdict.signal === "incident") {
      await signalTrust(engine, work.tx, payment.payeeGroup, { type: "incident" }, { actor, paymentId: payment.id });
    }
    const credited = verdict.signal === "clean" ? await creditPayee(work, payment, actor) : payment;
    const panel =
      verdict.outcome === "pass" ? "passed" : verdict.judged && verdict.outcome === "escalate" ? "referred" : undefined;
    return recordVerdict(work, withDetails(credited, { panel }), 2, engine.ports.panel, verdict);
  });
}

/** Tier 2: submit once, save the evaluation's id, then poll it from whichever worker is free. */
export async function runPanel(engine: PaymentEngine, payment: Payment, resumed: boolean): Promise<Payment> {
  const { panel } = engine.ports;
  const { check } = payment.details;
  if (!check || !panel) return beginCheck(engine, payment, 2, panel?.expectedCostMicros);
  const reply = await hearFrom(engine, panel, payment, check, resumed);
  if (reply.state === "decided") return recordPanelVerdict(engine, payment, reply.verdict);

  const dueAt = engine.clock.now() + panel.pollIntervalMs;
  if (check.evaluationId !== undefined) return rest(engine, payment, dueAt);
  const submitted = withDetails(payment, { check: { ...check, evaluationId: reply.evaluationId } });
  return commitAnswer(engine, payment, "sent_to_panel", () => restingUntil(submitted, dueAt));
}
