import { messageOf } from "@/lib/core/errors";
import { DAY, MINUTE, SECOND } from "@/lib/core/time";
import type { Tx } from "@/lib/db/sql";
import type { SendGate } from "@/lib/payouts/bank";
import { caseFileIn } from "@/lib/payouts/incidents/case-file";
import type { Payouts } from "@/lib/payouts/context";
import { type Evidence, fraudSigns } from "@/lib/payouts/decide/evidence";
import { type Attempt, type CaseFile, evidenceOf, lateArrivals, openAttempt } from "@/lib/payouts/incidents/facts";
import { ledgerFaults } from "@/lib/payouts/reconcile/ledger-check";
import { handToOwner } from "@/lib/payouts/incidents/records";

/** The bank forgets a request id after seven days, and would then pay it again. */
const REQUEST_ID_LIFE_MS = 6 * DAY;

/** Long enough for a transfer that was just made to show in a look-up. */
export const RESEND_GAP_MS = 5 * SECOND;

/** A process that stalls for longer after its commit may wake to find the request released, and even replaced. */
const PASS_LIFE_MS = MINUTE;

type SendRecord = Pick<Attempt, "openSends" | "firstSentAt" | "lastSentAt">;
type Request = SendRecord & Pick<Attempt, "authority"> & { state: string };

export function isDueForSend(request: Request, now: number): boolean {
  return request.state === "intent" && now >= (request.lastSentAt ?? 0) + RESEND_GAP_MS;
}

export function maySend({ incident, halted, payeeDenied, supplier }: CaseFile): boolean {
  return incident.state === "open" && !halted && !payeeDenied && supplier !== undefined;
}

const NEW_EVIDENCE = "new evidence arrived before the request reached the bank.";

function doubtsIn(evidence: Evidence): string[] {
  return [...fraudSigns(evidence), ...(evidence.statementShowsCredit ? ["credit"] : [])];
}

/** Whoever approved a transfer that has yet to reach the bank did so without this evidence. `before` is without it too. */
export async function holdUnsent(tx: Tx, payouts: Payouts, before: CaseFile, evidence: Evidence): Promise<void> {
  const isUnsent = before.attempts.length === 0 || openAttempt(before)?.state === "intent";
  const known = doubtsIn(evidenceOf(before.incident));
  const isNews = doubtsIn(evidence).some((doubt) => !known.includes(doubt));
  if (isUnsent && isNews) await handToOwner(tx, payouts, before.incident, NEW_EVIDENCE);
}

/** Why a request that was approved may no longer go without a person. */
function reasonToHold(request: Request, file: CaseFile, now: number): string | undefined {
  if (now - (request.firstSentAt ?? now) >= REQUEST_ID_LIFE_MS)
    return "its request id is too old to be sent again safely.";
  if (lateArrivals(file).length > 0)
    return "a transfer that had been given up has turned up, so this one would pay twice.";
  return request.authority === "policy" && doubtsIn(evidenceOf(file.incident)).length > 0 ? NEW_EVIDENCE : undefined;
}

export interface SendRound {
  gate: SendGate;
  /** Whether the gate has let anything through, and so counted an open send. */
  readonly opened: boolean;
}

/**
 * The gate for one call to the bank and its retries. Each time, it reads the row afresh and commits that a send is
 * under way before the request leaves, so nothing can be released while it might still land.
 */
export function sendRound(
  payouts: Payouts,
  incidentId: string,
  find: (file: CaseFile) => Request | undefined,
  save: (tx: Tx, record: SendRecord) => Promise<void>,
): SendRound {
  async function pass(tx: Tx): Promise<boolean> {
    const file = await caseFileIn(tx, payouts, incidentId);
    const request = find(file);
    if (request?.state !== "intent" || !maySend(file)) return false;
    if ((await ledgerFaults(tx, payouts, file)).length > 0) return false;
    if (request.authority === "policy" && file.unreadMessages.length > 0) return false;
    const firstSentAt = request.firstSentAt ?? tx.now;
    const doubt = reasonToHold(request, file, tx.now);
    if (doubt) {
      await handToOwner(tx, payouts, file.incident, doubt);
      return false;
    }
    await save(tx, { openSends: request.openSends + (round.opened ? 0 : 1), firstSentAt, lastSentAt: tx.now });
    return true;
  }
  const round = {
    opened: false,
    async gate(): Promise<boolean> {
      const askedAt = payouts.clock.now();
      const passed = await payouts.db.write(pass);
      round.opened ||= passed;
      return passed && payouts.clock.now() - askedAt < PASS_LIFE_MS;
    },
  };
  return round;
}

/** For a fault after the commit. Reporting it as a failure would invite the caller to pay again. */
export function leaveToSweep({ log }: Payouts, incidentId: string): (error: unknown) => void {
  return (error) => log.warn({ incident: incidentId, error: messageOf(error) }, "left for the sweep");
}
