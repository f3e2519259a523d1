import { isoTime } from "@/lib/core/time";
import { issueApproval } from "@/lib/payouts/orders/approvals";
import { type Assessment, assessIncident, reassess } from "@/lib/payouts/decide/assessment";
import { endedReason, fundBlockers, present, replaceBlockers } from "@/lib/payouts/decide/blockers";
import { withFacts } from "./case-file";
import { certify } from "@/lib/payouts/reconcile/certify";
import type { Action } from "@/lib/payouts/decide/recommendation";
import type { Payouts } from "@/lib/payouts/context";
import { accumulate, type Evidence } from "@/lib/payouts/decide/evidence";
import { evidenceOf, fingerprintFacts } from "./facts";
import { nextTerms, submitTransfer } from "@/lib/payouts/orders/transfers";
import { changeIncident, handToOwner } from "./records";
import { recordingRefusal, refusalIn, refuseIfAny } from "@/lib/payouts/decide/refusals";
import { holdUnsent } from "@/lib/payouts/orders/sending";
import { escalateUnmatched } from "@/lib/payouts/reconcile/unmatched";
import { bookConversion, quoteShortfall } from "@/lib/payouts/orders/conversions";

/*
 * What anyone who works an incident may ask for, agent or person. None of these takes an amount, an account or a
 * rate. Each answers with the new assessment, or throws a refusal (see `refusalIn`) that is also in the history.
 */

const MAX_QUOTES = 3;

export interface Request {
  incidentId: string;
  /** "owner", or `agent:<id>`. */
  actor: string;
}

export async function perform(
  payouts: Payouts,
  request: Request,
  action: Action,
  work: () => Promise<void>,
): Promise<Assessment> {
  await recordingRefusal(payouts, { ...request, action }, work);
  return reassess(payouts, request.incidentId);
}

/** Granted only when the last transfer is provably cancelled by a passing fault, within the policy's limits. */
export function replacePayment(payouts: Payouts, request: Request): Promise<Assessment> {
  const { incidentId, actor } = request;
  return perform(payouts, request, "replace", async () => {
    const { facts } = await assessIncident(payouts, incidentId);
    refuseIfAny(replaceBlockers(facts));
    refuseIfAny(await escalateUnmatched(payouts, facts));
    const terms = nextTerms(facts, "policy");
    const grant = {
      incidentId,
      authority: "policy",
      by: actor,
      terms,
      reviewed: fingerprintFacts(facts, terms),
    } as const;
    await submitTransfer(payouts, issueApproval(payouts.keys.transfer, grant, payouts.clock.now()));
  });
}

/** Books the one conversion that the code planned. A quote that has drifted or aged is dropped and the plan made again. */
export function fundReplacement(payouts: Payouts, request: Request): Promise<Assessment> {
  const { incidentId, actor } = request;
  return perform(payouts, request, "fund", async () => {
    for (let quotes = 1; ; quotes++) {
      const { facts } = await assessIncident(payouts, incidentId);
      refuseIfAny(fundBlockers(facts));
      const terms = await quoteShortfall(payouts, facts, "MIN_1");
      const grant = {
        incidentId,
        authority: "policy",
        by: actor,
        terms,
        reviewed: fingerprintFacts(facts, terms),
      } as const;
      try {
        return await bookConversion(payouts, issueApproval(payouts.keys.conversion, grant, payouts.clock.now()));
      } catch (error) {
        if (refusalIn(error)?.refusal !== "stale" || quotes === MAX_QUOTES) throw error;
      }
    }
  });
}

export function closeIncident(payouts: Payouts, request: Request): Promise<Assessment> {
  return perform(payouts, request, "close", () => certify(payouts, request.incidentId, request.actor));
}

/** Always allowed on an open incident, because it only takes authority away. */
export function escalateIncident(payouts: Payouts, request: Request, reason: string): Promise<Assessment> {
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
  request: Request,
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
  request: Request,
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
