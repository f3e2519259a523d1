import { SECOND } from "@/lib/core/time";
import { signalTrust } from "@/lib/payees/records";
import { creditPayee } from "./climb";
import { commitAnswer, rest } from "@/lib/payments/state/commit";
import type { Firewall } from "@/lib/payments/engine";
import { type Payment, type RunningCheck, withStory } from "@/lib/payments/state/payment";
import type { Panel, PanelReply, PanelVerdict } from "@/lib/payments/ports";
import { restingUntil } from "@/lib/payments/state/transitions";
import { beginCheck, noVerdict, recordVerdict, subjectOf } from "./paid-check";

function failed(cause: unknown, check: RunningCheck): PanelReply {
  return { state: "decided", verdict: { ...noVerdict(cause, check), signal: "none", judged: false } };
}

async function hearFrom(
  firewall: Firewall,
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
    return panel.submit(await subjectOf(firewall, payment)).catch((error: unknown) => failed(error, check));
  }
  if (firewall.clock.now() - startedAt > panel.deadlineMs) {
    return failed(`${panel.name} did not finish within ${panel.deadlineMs / SECOND} s.`, check);
  }
  return panel.poll(evaluationId).catch(() => ({ state: "pending", evaluationId }));
}

function recordPanelVerdict(firewall: Firewall, payment: Payment, verdict: PanelVerdict): Promise<Payment> {
  return commitAnswer(firewall, payment, "reviewed", async (work) => {
    const actor = "panel";
    if (verdict.signal === "incident") {
      await signalTrust(firewall, work.tx, payment.payeeGroup, { type: "incident" }, { actor, paymentId: payment.id });
    }
    const credited = verdict.signal === "clean" ? await creditPayee(work, payment, actor) : payment;
    const panel =
      verdict.outcome === "pass" ? "passed" : verdict.judged && verdict.outcome === "escalate" ? "referred" : undefined;
    return recordVerdict(work, withStory(credited, { panel }), 2, firewall.ports.panel, verdict);
  });
}

/** Tier 2: submit once, save the evaluation's id, then poll it from whichever worker is free. */
export async function runPanel(firewall: Firewall, payment: Payment, resumed: boolean): Promise<Payment> {
  const { panel } = firewall.ports;
  const { check } = payment.story;
  if (!check || !panel) return beginCheck(firewall, payment, 2, panel?.expectedCostMicros);
  const reply = await hearFrom(firewall, panel, payment, check, resumed);
  if (reply.state === "decided") return recordPanelVerdict(firewall, payment, reply.verdict);

  const dueAt = firewall.clock.now() + panel.pollIntervalMs;
  if (check.evaluationId !== undefined) return rest(firewall, payment, dueAt);
  const submitted = withStory(payment, { check: { ...check, evaluationId: reply.evaluationId } });
  return commitAnswer(firewall, payment, "sent_to_panel", () => restingUntil(submitted, dueAt));
}
