import { and, count, eq, isNull, sql } from "drizzle-orm";
import { DAY, MINUTE } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import { earnsTrust } from "@/lib/ladder/calibration";
import type { Outcome, Tier } from "@/lib/ladder/codes";
import { moveFrom } from "@/lib/ladder/routing";
import { alertOwnerNeeded } from "@/lib/payments/alerts";
import { signalTrust } from "@/lib/payees/records";
import type { Work } from "@/lib/payments/engine";
import { type Asking, codesOf, type Payment, priceOf, withDetails } from "@/lib/payments/state/payment";
import { codeStep } from "@/lib/payments/state/steps";
import { blockedBy, continuing, restingUntil } from "@/lib/payments/state/transitions";

const INVOICE_APPROVAL_MS = 7 * DAY;

/** Alerts the owner, unless they have been told of another payment that waits for the same payee and reason. */
export async function tellOwner(work: Work, payment: Payment, asking: Asking): Promise<Payment> {
  const sameNews = and(
    eq(payments.status, "pending_human"),
    eq(sql`+${payments.payeeGroup}`, payment.payeeGroup),
    sql`${payments.details} ->> '$.asking.reason' = ${asking.reason} and ${payments.details} ->> '$.asking.alerted'`,
  );
  const told = await work.tx.sql.select({ id: payments.id }).from(payments).where(sameNews).limit(1);
  const waiting = withDetails(payment, { asking: { ...asking, alerted: told.length === 0 } });
  if (told.length === 0) await alertOwnerNeeded(work, waiting);
  return waiting;
}

export async function askOwner(work: Work, payment: Payment): Promise<Payment> {
  const { engine, tx } = work;
  const { policy } = await engine.rules.within(tx);
  const sameAgentWaiting = and(
    eq(payments.agentId, payment.agentId),
    eq(payments.phase, "owner"),
    isNull(payments.decidedAt),
  );
  const [{ waiting = 0 } = {}] = await tx.sql.select({ waiting: count() }).from(payments).where(sameAgentWaiting);
  if (waiting >= policy.maxWaitingPerAgent) {
    const reason = `${payment.agentId} already has ${waiting} payments waiting for the owner. Send this again once they are decided.`;
    return blockedBy(payment, codeStep("Owner's queue", [{ code: "too_many_waiting", reason }], tx.now), tx.now);
  }

  const isInvoice = payment.kind === "invoice";
  const asking: Asking = {
    since: tx.now,
    expiresAt: tx.now + (isInvoice ? INVOICE_APPROVAL_MS : Math.ceil(policy.approvalTtlMinutes * MINUTE)),
    via: engine.ports.stepUp && !isInvoice ? "wallet" : "dashboard",
    reason: codesOf(payment).sort().join(" "),
  };
  const asked: Payment = {
    ...continuing(withDetails(payment, { asking, approval: undefined }), "owner", tx.now),
    status: "pending_human",
    decidedTier: null,
  };
  // A wallet's link must exist before the owner is told of it.
  return asking.via === "wallet" ? asked : restingUntil(await tellOwner(work, asked, asking), asking.expiresAt);
}

/** Moves a payment on from a rung that did not block it. */
export async function climbFrom(work: Work, payment: Payment, tier: Tier, outcome: Outcome): Promise<Payment> {
  const move = moveFrom(tier, outcome, { checkTier: payment.details.checkTier, plannedTier: payment.plannedTier });
  const climbing: Payment = { ...payment, status: "pending_network" };
  switch (move) {
    case 1:
      return continuing(climbing, "check", work.tx.now);
    case 2:
      return continuing(climbing, "panel", work.tx.now);
    case 3:
      return askOwner(work, climbing);
    case "pay":
      return continuing({ ...climbing, decidedTier: tier }, "start", work.tx.now);
    case "stop":
      throw new Error(`${payment.id} was stopped at tier ${tier} and cannot climb`);
  }
}

/** Counts a clean signal for the payee, at most once a payment. */
export async function creditPayee({ engine, tx }: Work, payment: Payment, actor: string): Promise<Payment> {
  if (payment.details.earnedTrust || !earnsTrust(await engine.rules.within(tx), priceOf(payment))) return payment;
  await signalTrust(engine, tx, payment.payeeGroup, { type: "clean" }, { actor, paymentId: payment.id });
  return withDetails(payment, { earnedTrust: true });
}
