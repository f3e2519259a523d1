import { amend, type Assessment, perform } from "@/lib/payouts/decide/assessment";
import { endedReason, present, plainTime } from "@/lib/payouts/decide/blockers";
import { withCaseFile } from "./case-file";
import type { Payouts } from "@/lib/payouts/context";
import { accumulate, type Evidence } from "@/lib/payouts/decide/evidence";
import { evidenceOf } from "./facts";
import { changeIncident, handToOwner } from "./records";
import { refuseIfAny, type IncidentRequest } from "@/lib/payouts/decide/refusals";
import { saveEvidence } from "@/lib/payouts/orders/sending";

/* What anyone who works an incident may ask for that moves no money. `lifecycle.ts` has the rest. */

/** Always allowed on an open incident, because it only takes authority away. */
export function escalateIncident(payouts: Payouts, request: IncidentRequest, reason: string): Promise<Assessment> {
  return perform(payouts, request, "escalate", () =>
    withCaseFile(payouts, request.incidentId, async (tx, file) => {
      refuseIfAny(present(endedReason(file)));
      await handToOwner(tx, payouts, file.incident, reason, request.actor);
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
  const { incidentId, actor } = request;
  return perform(payouts, request, "wait", () =>
    withCaseFile(payouts, incidentId, async (tx, file) => {
      refuseIfAny(present(endedReason(file)));
      const deferredUntil = tx.now + Math.round(recheckInMs);
      const event = { type: "incident.deferred", actor, text: `Deferred until ${plainTime(deferredUntil)}: ${reason}` };
      await changeIncident(tx, payouts, incidentId, { deferredUntil }, event);
    }),
  );
}

/** Adds to what is known. It can raise a flag and never lower one. `summary` is kept for a person. */
export function addEvidence(
  payouts: Payouts,
  { incidentId, actor }: IncidentRequest,
  added: Partial<Evidence>,
  summary: string,
): Promise<Assessment> {
  const event = { type: "evidence.added", actor, text: `Evidence added: ${summary}`, data: { added } };
  return amend(payouts, incidentId, (tx, file) =>
    saveEvidence(tx, payouts, file, accumulate(evidenceOf(file.incident), added), event),
  );
}
