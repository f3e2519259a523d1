import { isoTime } from "@/lib/core/time";
import { type Assessment, perform, reassess } from "@/lib/payouts/decide/assessment";
import { endedReason, present } from "@/lib/payouts/decide/blockers";
import { withFacts } from "./case-file";
import type { Payouts } from "@/lib/payouts/context";
import { accumulate, type Evidence } from "@/lib/payouts/decide/evidence";
import { evidenceOf } from "./facts";
import { changeIncident, handToOwner } from "./records";
import { refuseIfAny, type IncidentRequest } from "@/lib/payouts/decide/refusals";
import { holdUnsent } from "@/lib/payouts/orders/sending";

/* What anyone who works an incident may ask for that moves no money. `lifecycle.ts` has the rest. */

/** Always allowed on an open incident, because it only takes authority away. */
export function escalateIncident(payouts: Payouts, request: IncidentRequest, reason: string): Promise<Assessment> {
  return perform(payouts, request, "escalate", () =>
    withFacts(payouts, request.incidentId, async (tx, facts) => {
      refuseIfAny(present(endedReason(facts)));
      await handToOwner(tx, payouts, facts.incident, reason, request.actor);
    }),
  );
}

/** Records a decision to wait. The sweep goes on reading the bank meanwhile. */
export function deferIncident(
  payouts: Payouts,
  request: IncidentRequest,
  reason: string,
  recheckInMs: number,
): Promise<Assessment> {
  return perform(payouts, request, "wait", () =>
    withFacts(payouts, request.incidentId, async (tx, facts) => {
      refuseIfAny(present(endedReason(facts)));
      const deferredUntil = tx.now + Math.round(recheckInMs);
      const text = `Deferred until ${isoTime(deferredUntil)}: ${reason}`;
      await changeIncident(
        tx,
        payouts,
        request.incidentId,
        { deferredUntil },
        { type: "incident.deferred", actor: request.actor, text },
      );
    }),
  );
}

/** Adds to what is known. It can raise a flag and never lower one. `summary` is kept for a person. */
export async function addEvidence(
  payouts: Payouts,
  request: IncidentRequest,
  added: Partial<Evidence>,
  summary: string,
): Promise<Assessment> {
  const { incidentId, actor } = request;
  await withFacts(payouts, incidentId, async (tx, facts) => {
    const evidence = accumulate(evidenceOf(facts.incident), added);
    const incidentEvent = { type: "evidence.added", actor, text: `Evidence added: ${summary}`, data: { added } };
    await changeIncident(tx, payouts, incidentId, { evidence }, incidentEvent);
    await holdUnsent(tx, payouts, facts, evidence);
  });
  return reassess(payouts, incidentId);
}
