import { eq } from "drizzle-orm";
import { isTripwireError } from "@/lib/core/errors";
import { retry } from "@/lib/core/retry";
import { payments, sealedPayments } from "@/lib/db/schema/payments";
import { allDone, type Tx } from "@/lib/db/sql";
import { candidateOf } from "@/lib/ladder/candidate";
import type { HistoryChange } from "@/lib/ladder/history";
import { targetsOf } from "@/lib/ladder/limits";
import { FAILURES_TO_STOP } from "@/lib/ladder/merchant-breaker";
import type { Rules } from "@/lib/ladder/rules";
import { changeHistory, payeeWithin } from "@/lib/payees/records";
import { alertAgentPaused, alertOf } from "@/lib/payments/alerts";
import type { PaymentEngine, Work } from "@/lib/payments/engine";
import { addTallies, tallyChanges } from "@/lib/payments/limits/tallies";
import { addToTotals } from "@/lib/payments/limits/totals";
import { noteActivity } from "@/lib/safety/agent-standing";
import { isFault } from "@/lib/safety/breakers";
import { noteAuthorization } from "./authorizations";
import { breakerChanges, historyChanges } from "./history-changes";
import { awaitsVerdict, type Payment, restingUntil } from "./payment";
import { insertPayment, updateLease, updatePayment } from "./rows";

export interface PaymentEvent {
  /** Follows `payment.`. */
  verb: string;
  actor?: string;
  data?: Record<string, unknown>;
}

/** In the `data` of every payment event: enough to rebuild totals and histories in order. */
export interface PaymentEventData extends Pick<Payment, "id" | "status" | "phase" | "countedMicros"> {
  code?: Payment["code"];
  history?: HistoryChange[];
}

/** Someone else has changed the payment since this worker took it. The worker's job rolls back, and it lets go. */
export class LeaseLost extends Error {
  override readonly name = "LeaseLost";
}

/** Makes due every payment that waits on a halt, or on this payment's review. */
export async function wake(tx: Tx, waitsOn: string): Promise<void> {
  await tx.sql.update(payments).set({ dueAt: tx.now, waitsOn: null }).where(eq(payments.waitsOn, waitsOn));
}

function moveTotals({ tx }: Work, before: Payment | undefined, after: Payment): void {
  const was = before?.countedMicros ?? 0;
  if (after.countedMicros === was) return;
  const targets = targetsOf(candidateOf(after.intent), after.listed);
  if (after.details.waiver === "small_change" && !after.listed) targets.push("small_change");
  const change = { micros: after.countedMicros - was, count: Math.sign(after.countedMicros) - Math.sign(was) };
  addToTotals(tx, { agentId: after.agentId, targets, reservedAt: after.createdAt }, change);
}

async function feedBreakers(work: Work, rules: Rules, before: Payment | undefined, after: Payment): Promise<void> {
  const { agentId, code, kind, details } = after;
  const micros = kind === "purchase" && details.sending && !before?.details.sending ? after.countedMicros : 0;
  const wasUndecided = !before?.code && before?.status !== "approved";
  const blocks = code && wasUndecided && isFault(code) ? 1 : 0;
  if (before && micros === 0 && blocks === 0) return;
  const reason = await noteActivity(work.engine, work.tx, { agentId, micros, blocks }, rules.policy.autoPause);
  if (reason) await alertAgentPaused(work, agentId, reason);
}

/**
 * The one way a payment is written. Totals, tallies, the payee's history and the ledger event all follow from the
 * difference between `before` and `draft`, in the same transaction.
 */
export async function savePayment(
  work: Work,
  before: Payment | undefined,
  draft: Payment,
  event: PaymentEvent,
): Promise<Payment> {
  const { engine, tx } = work;
  const [rules, head, payee] = await allDone([
    engine.rules.within(tx),
    engine.ledger.head(tx),
    payeeWithin(tx, draft.payeeGroup),
  ]);
  const { failing } = payee.history;
  const after = { ...draft, seq: before?.seq ?? head.seq + 1, fence: (before?.fence ?? 0) + 1 };
  const history = [
    ...historyChanges(before, after, rules.windowMs, tx.now),
    ...breakerChanges(before, after, failing, tx.now),
  ];
  const { id, status, phase, countedMicros, code } = after;
  const facts: PaymentEventData = {
    id,
    status,
    phase,
    countedMicros,
    ...(code && { code }),
    ...(history.length > 0 && { history }),
  };
  const entry = { type: `payment.${event.verb}`, actor: event.actor ?? "system", data: { ...facts, ...event.data } };

  moveTotals(work, before, after);
  addTallies(tx, tallyChanges(before, after));
  if (!before?.details.sending) noteAuthorization(work, after);
  // Issued together: on a remote database that makes them one round trip.
  const [written] = await allDone([
    before ? updatePayment(tx.sql, before, after) : insertPayment(tx.sql, after).then(() => true),
    engine.ledger.seal(tx, sealedPayments, after, entry),
    changeHistory(tx, after.payeeGroup, history),
    feedBreakers(work, rules, before, after),
  ]);
  if (!written) throw new LeaseLost();
  if (failing?.count === FAILURES_TO_STOP - 1 && history.some(({ type }) => type === "request_failed"))
    await alertOf(work, "merchant_failing", after);
  const gaveVerdict = after.details.verdict?.of === id && before && awaitsVerdict(before) && !awaitsVerdict(after);
  if (gaveVerdict || history.some(({ type }) => type === "review_closed")) await wake(tx, id);
  tx.afterCommit(() => engine.changes.emit(id, after));
  tx.afterCommit(() => engine.onPaymentSaved?.(before, after));
  return after;
}

type NextState = (work: Work) => Payment | Promise<Payment>;

/** Commits a worker's next state for a payment. If its lease has gone meanwhile, everything rolls back. */
export function commit(engine: PaymentEngine, payment: Payment, verb: string, next: NextState): Promise<Payment> {
  return engine.db.write(async (tx) => {
    const work = { engine, tx };
    const draft = await next(work);
    return savePayment(work, payment, draft, { verb: draft.waitsOn === "halt" ? "parked" : verb });
  });
}

/**
 * The same for an answer that was paid for and cannot be had again, so a passing fault of the database is waited out.
 * The fence makes a repeat safe, even of a commit that was in fact made.
 */
export function commitAnswer(engine: PaymentEngine, payment: Payment, verb: string, next: NextState): Promise<Payment> {
  return retry(() => commit(engine, payment, verb, next), {
    retries: 6,
    pauseMs: 125,
    ifError: (error) => isTripwireError(error) && error.code === "unavailable" && !engine.closing.aborted,
  });
}

/** Commits a new due time and nothing else. No sealed column changes, so a quiet poll adds nothing to the ledger. */
export async function rest(engine: PaymentEngine, payment: Payment, dueAt: number | null): Promise<Payment> {
  const resting = { ...restingUntil(payment, dueAt), fence: payment.fence + 1 };
  await engine.db.write((tx) => updateLease(tx.sql, payment, resting));
  return resting;
}
