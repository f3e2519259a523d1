import { eq } from "drizzle-orm";
import { canonicalJson } from "@/lib/core/json";
import { DAY, HOUR } from "@/lib/core/time";
import { incidents } from "@/lib/db/schema/payouts";
import type { Tx } from "@/lib/db/sql";
import { formatMoney } from "@/lib/core/money/currency";
import { enqueueAlert } from "@/lib/alerts/outbox";
import { endedReason } from "./blockers";
import { withCaseFile, withFacts } from "@/lib/payouts/incidents/case-file";
import { recordingRefusal, type IncidentRequest } from "./refusals";
import { type Action, ACTION_LABELS, decide, type Decision, type Summary } from "./recommendation";
import type { Payouts } from "@/lib/payouts/context";
import { isUnfinishedConversion } from "@/lib/payouts/orders/conversion-sync";
import { amountOf, type CaseFile, conversionInFlight, type Facts, openAttempt } from "@/lib/payouts/incidents/facts";
import { note } from "@/lib/payouts/incidents/records";
import { maySend, RESEND_GAP_MS } from "@/lib/payouts/orders/sending";
import { isUnfinished } from "@/lib/payouts/orders/transfer-sync";

/** No bank promises that a paid transfer stays paid, so an ended incident is still read now and then. */
const WATCH_ENDED = { everyMs: 6 * HOUR, forMs: 90 * DAY };
const QUIET_POLL_FACTOR = 10;

export interface Assessment {
  /** Holds text that people and agents wrote. Show an agent only `decision` and chosen fields. */
  facts: Facts;
  decision: Decision;
}

function nextSweepAt({ facts, decision }: Assessment, pollMs: number): number | null {
  const { incident, now } = facts;
  if (endedReason(facts)) {
    const unfinished = facts.attempts.some(isUnfinished) || facts.conversions.some(isUnfinishedConversion);
    const lastChange = Math.max(incident.createdAt, ...facts.attempts.map(({ createdAt }) => createdAt));
    return unfinished && now < lastChange + WATCH_ENDED.forMs ? now + WATCH_ENDED.everyMs : null;
  }
  const open = openAttempt(facts);
  const unsent = [open, conversionInFlight(facts)].find((request) => request?.state === "intent");
  const moving = facts.attempts.length === 0 || open?.state === "live" || unsent || conversionInFlight(facts);
  // Soon at first, and less often the longer the bank stays silent.
  const retryMs = unsent && maySend(facts) ? Math.max(RESEND_GAP_MS, (now - unsent.createdAt) / 2) : Infinity;
  const pauseMs = Math.min(retryMs, moving ? pollMs : pollMs * QUIET_POLL_FACTOR);
  return Math.ceil(Math.min(now + pauseMs, decision.recheckAt ?? Infinity));
}

async function alertOwner(tx: Tx, { engine }: Payouts, { facts: { incident }, decision }: Assessment): Promise<void> {
  const invoice = `${incident.reference} (${formatMoney(amountOf(incident))} to ${incident.payee})`;
  const text = [
    `Invoice ${invoice} needs you: ${ACTION_LABELS[decision.recommended]}.`,
    ...decision.reasons.slice(0, 3),
  ].join("\n");
  const alert = { kind: "payout_needs_owner", text, path: `/payouts/${incident.id}`, fields: { id: incident.id } };
  await enqueueAlert(engine, tx, alert, { key: `payout ${incident.id} ${decision.severity}`, until: tx.now + HOUR });
}

/**
 * Decides on what is already recorded, and keeps the board, the alerts and the sweep in step with the answer.
 * `swept` says that the sweep has just finished with the incident.
 */
export function reassess(payouts: Payouts, incidentId: string, { swept = false } = {}): Promise<Assessment> {
  return withFacts(payouts, incidentId, async (tx, facts) => {
    const { incident } = facts;
    const assessment = { facts, decision: decide(facts) };
    const { recommended, severity, reasons, needsOwner } = assessment.decision;
    const summary: Summary = {
      recommended,
      severity,
      reasons,
      transferStatus: facts.attempts.at(-1)?.bankStatus ?? null,
    };
    const before = incident.summary as Summary | null;
    const next = nextSweepAt(assessment, payouts.pollMs);
    // Being looked at must not put the sweep off: it alone sends what a crash left behind.
    const stillDue = !swept && incident.dueAt !== null && next !== null && incident.state !== "closed";
    const dueAt = stillDue ? Math.min(incident.dueAt ?? next, next) : next;

    if (
      canonicalJson(before) !== canonicalJson(summary) ||
      needsOwner !== incident.needsOwner ||
      dueAt !== incident.dueAt
    ) {
      await tx.sql.update(incidents).set({ summary, needsOwner, dueAt }).where(eq(incidents.id, incidentId));
    }
    if (before?.recommended !== recommended || needsOwner !== incident.needsOwner) {
      const text = `Recommended: ${ACTION_LABELS[recommended].toLowerCase()}. ${reasons[0] ?? ""}`;
      await note(tx, payouts, incidentId, { type: "incident.assessed", text, data: { recommended, severity } });
    }
    if (needsOwner && (!incident.needsOwner || before?.severity !== severity))
      await alertOwner(tx, payouts, assessment);
    return assessment;
  });
}

/** Does what was asked and answers with the new assessment, or throws a refusal that is also in the history. */
export async function perform(
  payouts: Payouts,
  request: IncidentRequest,
  action: Action,
  work: () => Promise<unknown>,
): Promise<Assessment> {
  await recordingRefusal(payouts, { ...request, action }, work);
  return reassess(payouts, request.incidentId);
}

/** Commits a change that needs nothing from the bank, and decides again. */
export async function amend(
  payouts: Payouts,
  incidentId: string,
  change: (tx: Tx, file: CaseFile) => Promise<void>,
): Promise<Assessment> {
  await withCaseFile(payouts, incidentId, change);
  return reassess(payouts, incidentId);
}
