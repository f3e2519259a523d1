import { eq } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { usd } from "@/lib/core/money/usd";
import { plural } from "@/lib/core/text";
import { DAY, HOUR, MINUTE } from "@/lib/core/time";
import { sealedPayments } from "@/lib/db/schema/payments";
import { incidents } from "@/lib/db/schema/payouts";
import { findPerson } from "@/lib/identity/people";
import { earnsTrust } from "@/lib/ladder/calibration";
import type { Code } from "@/lib/ladder/codes";
import type { Rules } from "@/lib/ladder/rules";
import { requireAsSealed } from "@/lib/ledger/seals";
import { reportAgent } from "@/lib/safety/agent-standing";
import { amountsOf } from "./amounts";
import type { PaymentEngine, Work } from "./engine";
import { approveAs, blockWith, decline, resolve, sendAgain } from "./lifecycle";
import { ruleInputAround } from "./limits/facts";
import { type OwnerAnswer, ownerStep, whoIs } from "./phases/owner";
import { approvalTerms, quorumOf } from "./phases/quorum";
import { objectionsNow } from "./phases/start";
import { creditPayee, signalPayee } from "./phases/trust";
import { codeStep, held, type Payment, withDetails } from "./state/payment";
import { requirePayment } from "./state/rows";
import { type PaymentEvent, savePayment } from "./state/save";

export { approvalTerms };

const DEEDS_KEPT = 20;

const BARS_RESEND: Code[] = ["halted", "payee_denied", "payee_denied_for_agent", "rail_not_configured"];

/** `name` is that of the person who asks, if it is a person. */
type Change = (work: Work, payment: Payment, name?: string) => Promise<Payment> | Payment;

function wrongState(problem: string): TripwireError {
  return new TripwireError("wrong_state", `This payment ${problem}`);
}

/** Changes a payment on someone's request. The new fence takes it from any worker that had it. */
async function act(
  engine: PaymentEngine,
  target: { id: string; agentId?: string },
  { note, ...event }: PaymentEvent & { actor: string; note?: string },
  change: Change,
): Promise<Payment> {
  const payment = await engine.db.write(async (tx) => {
    const work = { engine, tx };
    const before = await requirePayment(tx.sql, target.id, target.agentId);
    await requireAsSealed(engine, tx.sql, sealedPayments, before.id);
    const name = target.agentId ? undefined : (await findPerson(tx.sql, event.actor))?.name;
    const after = await change(work, before, name);
    const data = { ...event.data, name, note };
    if (!name || after.details.answers !== before.details.answers) {
      // An approval that leaves the payment waiting has not approved it yet.
      const verb = after.state === "asking" ? "endorsed" : event.verb;
      return savePayment(work, before, after, { ...event, verb, data });
    }
    const action = [event.verb, event.data?.answer].filter(Boolean).join(": ");
    const deeds = [...(after.details.deeds ?? []), { action, personId: event.actor, name, at: tx.now, note }];
    return savePayment(work, before, withDetails(after, { deeds: deeds.slice(-DEEDS_KEPT) }), { ...event, data });
  });
  engine.worker.drive(payment);
  return payment;
}

function assertWaiting(payment: Payment, now: number): asserts payment is Payment<"asking"> {
  if (payment.state !== "asking") throw wrongState(`is not waiting for you: it is ${payment.status}.`);
  if (now >= payment.details.asking.expiresAt)
    throw wrongState("waited too long and has expired. The agent can send it again.");
}

/** Refuses unless the owner can answer this payment on the dashboard now. */
export function assertAnswerable(payment: Payment, now: number): asserts payment is Payment<"asking"> {
  assertWaiting(payment, now);
  if (payment.details.asking.via !== "wallet") return;
  const instead = `To say no here, POST /api/receipts/${payment.id}/decline.`;
  throw wrongState(`is answered with your passkey at the wallet's link. ${instead}`);
}

export type StepUpReply = OwnerAnswer &
  (
    | { answer: "declined" }
    | {
        answer: "approved";
        terms: string;
        /** The payee issues a new wallet each time. */ rotating?: boolean;
        /** It may be paid this much a day without a check or a question. */ dailyGrantUsd?: number;
      }
  );

export function answerStepUp(engine: PaymentEngine, id: string, reply: StepUpReply): Promise<Payment> {
  const { actor, how, note } = reply;
  return act(engine, { id }, { verb: reply.answer, actor, note, data: { how } }, async (work, payment, name) => {
    assertAnswerable(payment, work.tx.now);
    if (reply.answer === "declined") return decline(work, payment, { ...reply, name });
    if (reply.terms !== approvalTerms(payment)) {
      throw new TripwireError("stale", "This payment has changed since you looked at it. Review it again.");
    }
    if (reply.rotating) await signalPayee(work, payment, { type: "preferences", rotating: true }, actor);
    if (reply.dailyGrantUsd !== undefined) {
      if ((await quorumOf(work, payment)).count > 1)
        throw wrongState("needs several people, so one answer to it cannot carry a grant. Leave it out.");
      const grant = { type: "granted", dailyMicros: usd(reply.dailyGrantUsd) } as const;
      await signalPayee(work, payment, grant, actor);
    }
    return approveAs(work, payment, { ...reply, name });
  });
}

/** Saying no needs no passkey, so it is taken here even while the wallet is the one that asks. */
export function declinePayment(engine: PaymentEngine, id: string, answer: OwnerAnswer): Promise<Payment> {
  const { actor, how, note } = answer;
  return act(engine, { id }, { verb: "declined", actor, note, data: { how } }, (work, payment, name) => {
    assertWaiting(payment, work.tx.now);
    return decline(work, payment, { ...answer, name });
  });
}

/** `agentId` is set when an agent asks, which can cancel only its own. */
export function cancelPayment(
  engine: PaymentEngine,
  id: string,
  actor: string,
  agentId?: string,
  note?: string,
): Promise<Payment> {
  return act(engine, { id, agentId }, { verb: "cancelled", actor, note }, (work, payment, name) => {
    if (payment.status !== "pending_network" && payment.status !== "pending_human") {
      throw wrongState(`is ${payment.status}, so it is too late to cancel it.`);
    }
    const reason = `${agentId ?? whoIs({ actor, name })} cancelled it.`;
    const step =
      payment.details.asking && !agentId
        ? ownerStep(work, payment, { outcome: "block", codes: ["cancelled"], reasons: [reason] })
        : codeStep("Cancelled", [{ code: "cancelled", reason }], work.tx.now);
    return blockWith(payment, step, work.tx.now);
  });
}

export function assertUnconfirmed(payment: Payment): void {
  if (payment.status !== "payment_unknown")
    throw wrongState(`is ${payment.status}; only an unconfirmed payment needs this.`);
}

/** A session may have room for a second charge, and a look for the first cannot see a call that is still on its way. */
function couldChargeTwice({ details: { result, sending } }: Payment, now: number): boolean {
  return (sending?.prepared.sessionId ?? result?.sessionId) !== undefined && now < (result?.mayLandUntil ?? 0);
}

/** Sends the saved request again. That can be the call that pays, so where paying is barred it only looks the payment up. */
export function recheckPayment(engine: PaymentEngine, id: string, actor: string, note?: string): Promise<Payment> {
  return act(engine, { id }, { verb: "rechecked", actor, note }, async (work, payment) => {
    assertUnconfirmed(payment);
    const { sending, result } = payment.details;
    if (!sending)
      throw wrongState("has no saved request to ask about. Check the wallet, then mark it paid or not paid.");
    if (payment.state === "resending") throw wrongState("is being asked about already. Wait for the answer.");
    const objections = objectionsNow(await ruleInputAround(work, payment), payment);
    const barred = objections.some(({ code }) => BARS_RESEND.includes(code));
    const { now } = work.tx;
    const onlyLook = barred || result?.state === "held" || couldChargeTwice(payment, now);
    return onlyLook ? held(payment, now) : sendAgain(payment, sending, now);
  });
}

function timeLeft(ms: number): string {
  if (ms > 2 * DAY) return plural(Math.ceil(ms / DAY), "more day");
  return ms > 2 * HOUR ? plural(Math.ceil(ms / HOUR), "more hour") : plural(Math.ceil(ms / MINUTE), "more minute");
}

export function assertCanBeMarkedNotPaid(payment: Payment, now: number): void {
  assertUnconfirmed(payment);
  if (payment.state === "resending")
    throw wrongState("is being sent again and could still be paid. Wait for the answer.");
  const { mayLandUntil = 0 } = payment.details.result ?? {};
  const left = timeLeft(mayLandUntil - now);
  if (now < mayLandUntil) throw wrongState(`could still be paid for ${left}. Mark it not paid after that.`);
}

/** An incident goes on to pay its invoice, whatever is said of the payment here. */
async function assertNotWithPayouts({ tx }: Work, payment: Payment): Promise<void> {
  const incident = await tx.sql
    .select({ id: incidents.id })
    .from(incidents)
    .where(eq(incidents.paymentId, payment.id))
    .get();
  if (incident) throw wrongState(`is being paid under ${incident.id}. Follow it, or withdraw it, on the Payouts page.`);
}

export function resolvePayment(
  engine: PaymentEngine,
  id: string,
  answer: "paid" | "not_paid",
  actor: string,
  note?: string,
): Promise<Payment> {
  return act(engine, { id }, { verb: "resolved", actor, note, data: { answer } }, async (work, payment) => {
    assertUnconfirmed(payment);
    await assertNotWithPayouts(work, payment);
    if (answer === "not_paid") assertCanBeMarkedNotPaid(payment, work.tx.now);
    return resolve(work, payment, answer, actor);
  });
}

/** Saying that a payment was fine overrules a verdict, so there must have been one, on enough to earn trust. */
export function fineWouldCount(payment: Payment, rules: Rules): boolean {
  const { stopped } = amountsOf(payment);
  return stopped !== undefined && !payment.details.earnedTrust && earnsTrust(rules, stopped);
}

/** "problem" reports a paid payment; "fine" clears a blocked one. Each payment takes one answer. */
export function giveFeedback(
  engine: PaymentEngine,
  id: string,
  answer: "problem" | "fine",
  actor: string,
  note?: string,
): Promise<Payment> {
  return act(engine, { id }, { verb: "feedback", actor, note, data: { answer } }, async (work, payment) => {
    const fits = answer === "problem" ? "approved" : "blocked";
    if (payment.status !== fits)
      throw wrongState(`is ${payment.status}; "${answer}" is for a payment that is ${fits}.`);
    if (payment.details.feedback) throw wrongState("already has your feedback.");
    const noted = withDetails(payment, { feedback: answer });
    if (answer === "fine")
      return fineWouldCount(payment, await engine.rules.within(work.tx)) ? creditPayee(work, noted, actor) : noted;
    await signalPayee(work, payment, { type: "reported" }, actor);
    await reportAgent(engine, work.tx, payment.agentId, actor);
    return noted;
  });
}
