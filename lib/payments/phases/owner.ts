import { and, count, eq, isNull, sql } from "drizzle-orm";
import { type Approval, isUnnamed, WALLET } from "@/lib/approvals/approval";
import { namesOf } from "@/lib/approvals/quorum";
import { DAY, isoTime, MINUTE } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import { isAgent } from "@/lib/identity/agent-match";
import { approvePayee } from "@/lib/payees/approved";
import { alertOf } from "@/lib/payments/alerts";
import type { Work } from "@/lib/payments/engine";
import type { Step } from "@/lib/payments/receipts/schema";
import { type Asking, codesOf, codeStep, type Payment, withDetails, withStep } from "@/lib/payments/state/payment";
import { countAskedFor } from "./quorum";
import { creditPayee, signalPayee } from "./trust";

const INVOICE_APPROVAL_MS = 7 * DAY;

export interface OwnerAnswer extends Approval {
  sessionId?: string;
  note?: string;
}

/** To begin a sentence with. */
export function whoIs(person: Pick<Approval, "actor" | "name">): string {
  if (person.actor === WALLET) return "The wallet's holder";
  return isUnnamed(person) ? "The owner" : (person.name ?? person.actor);
}

/** A wallet that has a step-up of its own asks about every purchase that comes to a person. */
export function walletAsks({ engine }: Work, { kind }: Payment): boolean {
  return engine.ports.stepUp !== undefined && kind !== "invoice";
}

/** The terms on which the owner is asked, or the step that refuses an agent which has too many payments waiting. */
export async function newAsking(work: Work, payment: Payment): Promise<Asking | { refusal: Step }> {
  const { engine, tx } = work;
  const { policy } = await engine.rules.within(tx);
  const sameAgentWaiting = and(
    isAgent(payments.agentId, payment.agentId),
    eq(payments.phase, "owner"),
    isNull(payments.decidedAt),
  );
  const [{ waiting = 0 } = {}] = await tx.sql.select({ waiting: count() }).from(payments).where(sameAgentWaiting);
  if (waiting >= policy.maxWaitingPerAgent) {
    const reason = `${payment.agentId} already has ${waiting} payments waiting for the owner. Send this again once they are decided.`;
    return { refusal: codeStep("Owner's queue", [{ code: "too_many_waiting", reason }], tx.now) };
  }
  const isInvoice = payment.kind === "invoice";
  const needed = countAskedFor(payment);
  return {
    since: tx.now,
    expiresAt: tx.now + (isInvoice ? INVOICE_APPROVAL_MS : Math.ceil(policy.approvalTtlMinutes * MINUTE)),
    // A wallet cannot tell people apart, so a quorum is gathered here before it is asked.
    via: walletAsks(work, payment) && needed === 1 ? "wallet" : "dashboard",
    ...(needed > 1 && { needed }),
    reason: codesOf(payment).sort().join(" "),
  };
}

/** Alerts the owner, unless they have been told of another payment that waits for the same payee and reason. */
export async function tellOwner(work: Work, payment: Payment<"asking">): Promise<Payment> {
  const { asking } = payment.details;
  const sameNews = and(
    eq(payments.status, "pending_human"),
    eq(sql`+${payments.payeeGroup}`, payment.payeeGroup),
    eq(payments.alertedFor, asking.reason),
  );
  const told = await work.tx.sql.select({ id: payments.id }).from(payments).where(sameNews).limit(1);
  const waiting = withDetails(payment, { asking: { ...asking, alerted: told.length === 0 } });
  if (told.length === 0) await alertOf(work, "needs_owner", waiting);
  return waiting;
}

export function ownerStep(
  { engine, tx }: Work,
  { details }: Payment,
  verdict: Pick<Step, "outcome" | "codes" | "reasons" | "detail">,
): Step {
  const latencyMs = Math.max(0, tx.now - (details.asking?.since ?? tx.now));
  const mode = engine.live ? "live" : "mock";
  return { tier: 3, name: "Owner", kind: "human", ...verdict, costUsd: 0, latencyMs, mode, at: isoTime(tx.now) };
}

/** An approval makes the payee known, and covers the codes that the owner saw and no others. */
export async function withApproval(work: Work, payment: Payment, answer: OwnerAnswer): Promise<Payment> {
  const { actor, how, sessionId } = answer;
  const people = (payment.details.answers ?? []).filter(({ terms }) => terms !== undefined);
  const { engine, tx } = work;
  if (!payment.listed) await approvePayee(engine, tx, { payee: payment.payee, name: payment.intent.payeeName }, actor);
  const detail = { by: actor, how, requestId: payment.details.asking?.ticket?.requestId };
  const step = ownerStep(work, payment, {
    outcome: "pass",
    codes: [],
    reasons: [`${people.length > 1 ? namesOf(people) : whoIs(answer)} approved it (${how}).`],
    detail,
  });
  const passed = withStep(await creditPayee(work, payment, actor), step);
  return withDetails(passed, { approval: { codes: codesOf(payment), sessionId, people: Math.max(1, people.length) } });
}

/** A decline counts against the payee. */
export async function declineStep(work: Work, payment: Payment, answer: OwnerAnswer): Promise<Step> {
  const { actor, how } = answer;
  await signalPayee(work, payment, { type: "incident" }, actor);
  const reasons = [`${whoIs(answer)} declined it.`];
  return ownerStep(work, payment, { outcome: "block", codes: ["declined"], reasons, detail: { by: actor, how } });
}
