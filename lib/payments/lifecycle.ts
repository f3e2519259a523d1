import { messageOf, TripwireError } from "@/lib/core/errors";
import type { Micros } from "@/lib/core/money/usd";
import type { SavedBody } from "@/lib/db/bodies/store";
import { PAYMENT_STATES, sealedPayments } from "@/lib/db/schema/payments";
import { allDone, type Tx } from "@/lib/db/sql";
import type { Person } from "@/lib/identity/principal";
import { spendAttempt } from "@/lib/identity/rate-limit";
import { foldAgentId } from "@/lib/ladder/agent-id";
import { type Code, effectOf, freesRequestKey, type Tier } from "@/lib/ladder/codes";
import type { RuleInput } from "@/lib/ladder/facts";
import { splitPayment } from "@/lib/ladder/flags";
import type { IntentFields } from "@/lib/ladder/intent";
import { blocksAmong } from "@/lib/ladder/judge";
import { moveFrom } from "@/lib/ladder/routing";
import { requireAsSealed } from "@/lib/ledger/seals";
import { haltWithin } from "@/lib/safety/halt";
import { alertOnLimits } from "./alerts";
import { type PaymentEngine, railFor, type Work } from "./engine";
import { ruleInputAround } from "./limits/facts";
import type { Content } from "./merchants";
import { type Collected, collectWhole, endArrival, keepResponse, receive } from "./phases/collect";
import { askRail, FIRST_LOOKUP_MS } from "./phases/confirm";
import { reuseVerdict, passUnchecked, givingVerdict } from "./phases/mandate-check";
import {
  declineStep,
  newAsking,
  type OwnerAnswer,
  ownerStep,
  tellOwner,
  walletAsks,
  withApproval,
} from "./phases/owner";
import {
  type CheckTier,
  hearFromPanel,
  learnFromPanel,
  noVerdict,
  reserveCheck,
  subjectOf,
  verdictStep,
} from "./phases/paid-check";
import { answerOf, approvalLapsed, approvalsWith, quorumOf } from "./phases/quorum";
import { askMerchantAndDirectory, atQuotedPrice, judgeAnswers, needsListing, needsQuote } from "./phases/quote";
import { bookNotPaid, bookPaid, bookUnknown, isBooked, isNews, withResult, withoutSignature } from "./phases/settle";
import { siblingsOf } from "./phases/siblings";
import { asPartOfSum, rejudgePart, reviewToShare, sharedRefusal } from "./phases/split-review";
import { objectionsNow, prepare, sign } from "./phases/start";
import { hearFromOwner } from "./phases/step-up";
import { applyRules, earlierPayment, newPayment, requestsOf, withInvoiceKey } from "./phases/submit";
import { rememberWallets } from "./phases/trust";
import type { OutcomeOf, Preparation, PricedQuote, Quote, Rail, RailOutcome } from "./rail";
import type { Step } from "./receipts/schema";
import { withStoredBody } from "./request-body";
import {
  chargedNothing,
  codesOf,
  codeStep,
  contentOf,
  held,
  type InAnyState,
  LEASE_MS,
  type Needs,
  parked,
  type Payment,
  restingUntil,
  type Sending,
  type State,
  withDetails,
  withStep,
} from "./state/payment";
import { requirePayment } from "./state/rows";
import { commit, commitAnswer, LeaseLost, rest, savePayment } from "./state/save";

/*
 * The life of a payment, from top to bottom. Each step makes at most one call to the outside world and then one commit,
 * so the stored row is always a point to recover from. Only this file changes a payment's state; `phases/` holds the
 * calls and the book-keeping that each step uses.
 */

/** Where each state can lead. A restore from a backup can make any unfinished payment `unknown`. */
const TRANSITIONS: Record<State, readonly State[]> = {
  quoting: ["sharing_review", "checking", "at_panel", "asking", "cleared", "blocked", "unknown"],
  sharing_review: ["quoting", "checking", "at_panel", "asking", "cleared", "blocked", "unknown"],
  checking: ["at_panel", "asking", "cleared", "blocked", "unknown"],
  at_panel: ["asking", "cleared", "blocked", "unknown"],
  asking: ["cleared", "blocked", "unknown"],
  cleared: ["sending", "asking", "blocked", "unknown"],
  sending: ["collecting", "paid", "at_bank", "blocked", "unknown"],
  at_bank: ["paid", "blocked", "unknown"],
  unknown: ["resending", "paid", "at_bank", "blocked", "marked_not_paid"],
  resending: ["collecting", "paid", "at_bank", "blocked", "unknown"],
  collecting: ["collecting", "paid"],
  // The chain disproved a purchase, or the bank sent an invoice back and the owner withdrew it.
  paid: ["blocked"],
  // Late proof of payment is always booked.
  marked_not_paid: ["paid", "blocked"],
  blocked: ["paid"],
};

/** Whoever commits a state that has work to do holds its lease. A question or a check ends with its state. */
function moveTo<Next extends State>(from: InAnyState & Needs<Next>, state: Next, now: number): Payment<Next> {
  if (state !== from.state && !TRANSITIONS[from.state].includes(state))
    throw new Error(`${from.id} cannot go from ${from.state} to ${state}`);
  const details = { ...from.details, check: undefined, asking: state === "asking" ? from.details.asking : undefined };
  const moved = { ...from, ...PAYMENT_STATES[state], state, details } as InAnyState as Payment;
  return (moved.phase === "done" ? { ...moved, dueAt: null, waitsOn: null } : held(moved, now)) as Payment<Next>;
}

/** Ends a payment unpaid and frees its reserve. */
function block(payment: Payment, code: Code, now: number, state: "blocked" | "marked_not_paid" = "blocked"): Payment {
  const decidedTier = payment.decidedTier ?? payment.details.steps.at(-1)?.tier ?? 0;
  const freed = {
    countedMicros: 0,
    requestKey: freesRequestKey(code) ? null : payment.requestKey,
    invoiceKey: null,
  } as const;
  return moveTo({ ...payment, ...freed, code, decidedTier, decidedAt: payment.decidedAt ?? now }, state, now);
}

export function blockWith(payment: Payment, step: Step, now: number): Payment {
  const code = step.codes.find((candidate) => effectOf(candidate) === "block");
  if (!code) throw new Error(`The step "${step.name}" blocks without a code`);
  return block({ ...withStep(payment, step), decidedTier: step.tier }, code, now);
}

// 1. Submit: the request key, tier 0 and the reserve, in one transaction.

export interface Submission {
  payment: Payment;
  /** The payment is an earlier one, and nothing new was stored. */
  duplicate: boolean;
}

/** What the gateway brings: it has already sent the unpaid request, and had the rail price the answer. */
export interface Brought {
  quote: Quote;
  latencyMs: number;
  body?: SavedBody & Content;
  /** Set for a call without a key, which a repeat may join. */
  fingerprint?: string;
  /** Aborts when the caller leaves. */
  signal: AbortSignal;
}

export async function submitIntent(
  engine: PaymentEngine,
  fields: IntentFields,
  agentId: string,
  brought?: Brought,
  by?: Person,
): Promise<Submission> {
  await engine.turnstiles.submit.pass(foldAgentId(agentId), fields.payee);
  const { request, saved = brought?.body } = await withStoredBody(engine, fields);
  const deeds = by && [{ action: "submitted", personId: by.id, name: by.name, at: engine.clock.now() }];
  const draft = withDetails(newPayment(engine, request, agentId), { streams: brought && true, deeds });
  const priced = brought?.quote.state === "priced" ? brought.quote : undefined;
  const awaitsQuote = !brought && needsQuote(engine, draft);
  const mayStartAtOnce = brought ? priced !== undefined : !awaitsQuote;
  const preparation = mayStartAtOnce ? await prepareAhead(engine, draft, priced, brought?.body) : undefined;
  const submission = await engine.db.write(async (tx): Promise<Submission> => {
    const work = { engine, tx };
    // Its retry may already be at another instance, which could see no payment to join.
    if (brought?.signal.aborted) throw new TripwireError("invalid_request", "The caller left. Nothing was paid.");
    const keyed = draft.kind === "invoice" ? await withInvoiceKey(work, draft) : draft;
    // The head is wanted later. Asking now saves a remote database a round trip.
    const [earlier] = await allDone([earlierPayment(work, keyed), engine.ledger.head(tx)]);
    if (earlier) return { payment: earlier, duplicate: true };
    // The rate limit is for a runaway agent, and would cut a person's import short.
    if (!by || draft.kind !== "invoice") await spendAttempt(tx, requestsOf(engine, agentId));

    const { payment, input, judgement } = await applyRules(work, keyed, awaitsQuote);
    const { outcome, codes, plannedTier } = judgement;
    const judged =
      outcome === "block" || !brought
        ? { payment, block: outcome === "block" ? codes[0] : undefined }
        : await judgeAnswers(work, payment, input, brought);
    const admitted = judged.block
      ? block(judged.payment, judged.block, tx.now)
      : await leaveTierZero(work, judged.payment, codesOf(judged.payment), input);
    const next = await startIfCleared(work, admitted, input, preparation);
    if (next.state !== "blocked") {
      await allDone([
        engine.bodies.record(tx, saved),
        brought?.fingerprint && engine.calls.open(tx, next.id, brought.fingerprint),
      ]);
    }
    const circumstances = input.facts.circumstances.map(({ code }) => code);
    const data = {
      outcome,
      codes,
      plannedTier,
      ...(by && { by: by.id }),
      ...(awaitsQuote && { awaitsQuote }),
      ...(circumstances.length > 0 && { circumstances }),
    };
    return {
      payment: await savePayment(work, undefined, next, { verb: "submitted", actor: `agent:${agentId}`, data }),
      duplicate: false,
    };
  });
  if (!submission.duplicate) engine.worker.drive(submission.payment);
  return submission;
}

/** A payment goes to its quote first, since splits add up prices. A later part of a split then waits for the open review. */
async function leaveTierZero(work: Work, payment: Payment, codes: Code[], input: RuleInput): Promise<Payment> {
  const { engine, tx } = work;
  if (needsQuote(engine, payment)) return moveTo(payment, "quoting", tx.now);
  const leadId = reviewToShare(codes, input);
  if (leadId) {
    const sharing = moveTo(withDetails(payment, { sharesReviewOf: leadId }), "sharing_review", tx.now);
    return { ...sharing, dueAt: null, waitsOn: leadId };
  }
  const part = asPartOfSum(payment, codes, input);
  return needsListing(engine, part) ? moveTo(part, "quoting", tx.now) : climb(work, part, 0, "pass");
}

function endSharedReview(engine: PaymentEngine, payment: Payment): Promise<Payment> {
  return commit(engine, payment, "rejudged", async (work) => {
    const refusal = await sharedRefusal(work, payment);
    if (refusal) return blockWith(withDetails(payment, { sharesReviewOf: undefined }), refusal, work.tx.now);
    if (await haltWithin(engine, work.tx)) return parked(payment);
    const input = await ruleInputAround(work, payment);
    const part = rejudgePart(payment, input);
    return leaveTierZero(work, part.payment, part.codes, input);
  });
}

// 2. Quote: the merchant's price and the directory, which are part of tier 0.

async function quote(engine: PaymentEngine, payment: Payment, resumed: boolean): Promise<Payment> {
  // The unpaid request is a real one, and a halt may have come since this payment was last held.
  if (resumed)
    return commit(engine, payment, "resumed", async ({ tx }) =>
      (await haltWithin(engine, tx)) ? parked(payment) : held(payment, tx.now),
    );
  const answers = await askMerchantAndDirectory(engine, payment);
  const preparation =
    payment.plannedTier === 0 && answers.quote?.state === "priced"
      ? await prepareAhead(engine, payment, answers.quote)
      : undefined;
  return commit(engine, payment, "quoted", async (work) => {
    const input = await ruleInputAround(work, payment);
    const priced = answers.quote && atQuotedPrice(input, answers.quote);
    const judged = await judgeAnswers(work, payment, input, { ...answers, split: priced && splitPayment(priced) });
    if (judged.block) return block(judged.payment, judged.block, work.tx.now);
    const next = await (priced
      ? leaveTierZero(work, judged.payment, codesOf(judged.payment), priced)
      : climb(work, judged.payment, 0, "pass"));
    return startIfCleared(work, next, input, preparation);
  });
}

// 3. Climb: a block ends it, an escalation goes one rung up, and a pass at the planned tier clears it.

async function climb(work: Work, payment: Payment, tier: Tier, outcome: "pass" | "escalate"): Promise<Payment> {
  const { now } = work.tx;
  const move = moveFrom(tier, outcome, { checkTier: payment.details.checkTier, plannedTier: payment.plannedTier });
  if (move === "stop") throw new Error(`${payment.id} was stopped at tier ${tier} and cannot climb`);
  if (move === "pay") return moveTo({ ...payment, decidedTier: tier }, "cleared", now);
  return move === 3 ? askOwner(work, payment) : moveTo(payment, move === 1 ? "checking" : "at_panel", now);
}

/** Commits to buying a check before calling it, so that a restart knows one may have been bought. */
function beginCheck(engine: PaymentEngine, payment: Payment, tier: CheckTier, costMicros?: Micros): Promise<Payment> {
  return commit(engine, payment, "checking", async (work) => {
    if (await haltWithin(engine, work.tx)) return parked(withDetails(payment, { check: undefined }));
    const reused = tier === 1 ? await reuseVerdict(work, payment) : undefined;
    if (reused && "waiting" in reused) return reused.waiting;
    if (reused && "refusal" in reused) return blockWith(payment, reused.refusal, work.tx.now);
    if (reused) return climb(work, reused.passed, 1, "pass");
    const check = await reserveCheck(work, payment, tier, costMicros);
    const unchecked = tier === 1 && "skipped" in check ? await passUnchecked(work, payment, check.skipped) : undefined;
    if (unchecked) return climb(work, unchecked, 1, "pass");
    // A skipped check makes the plan the owner's. Counting it as a pass spares a panel that only the gap would call for.
    if ("skipped" in check)
      return climb(work, withStep(await givingVerdict(work, payment), check.skipped), tier, "pass");
    return held(withDetails(await givingVerdict(work, payment), { check }), work.tx.now);
  });
}

async function afterVerdict(work: Work, payment: Payment, step: Step): Promise<Payment> {
  return step.outcome === "block"
    ? blockWith(payment, step, work.tx.now)
    : climb(work, withStep(payment, step), step.tier, step.outcome);
}

/** Tier 1. A check that a crash interrupted costs a fraction of a cent, so it is simply bought again. */
async function checkTask(engine: PaymentEngine, payment: Payment, resumed: boolean): Promise<Payment> {
  const { checker } = engine.ports;
  const { check } = payment.details;
  if (!check || !checker || resumed) return beginCheck(engine, payment, 1, checker?.expectedCostMicros);
  const verdict = await checker
    .check(await subjectOf(engine, payment))
    .catch((error: unknown) => noVerdict(error, check));
  return commitAnswer(engine, payment, "checked", (work) =>
    afterVerdict(work, payment, verdictStep(work, payment, 1, checker, verdict)),
  );
}

/** Tier 2: submit once, save the evaluation's id, then poll it from whichever worker is free. */
async function askPanel(engine: PaymentEngine, payment: Payment, resumed: boolean): Promise<Payment> {
  const { panel } = engine.ports;
  const { check } = payment.details;
  if (!check || !panel) return beginCheck(engine, payment, 2, panel?.expectedCostMicros);
  const reply = await hearFromPanel(engine, panel, payment, check, resumed);
  if (reply.state === "decided") {
    return commitAnswer(engine, payment, "reviewed", async (work) =>
      afterVerdict(
        work,
        await learnFromPanel(work, payment, reply.verdict),
        verdictStep(work, payment, 2, panel, reply.verdict),
      ),
    );
  }
  const dueAt = engine.clock.now() + panel.pollIntervalMs;
  if (check.evaluationId !== undefined) return rest(engine, payment, dueAt);
  const submitted = withDetails(payment, { check: { ...check, evaluationId: reply.evaluationId } });
  return commitAnswer(engine, payment, "sent_to_panel", () => restingUntil(submitted, dueAt));
}

/** Tier 3. */
async function askOwner(work: Work, payment: Payment): Promise<Payment> {
  const asking = await newAsking(work, payment);
  if ("refusal" in asking) return blockWith(payment, asking.refusal, work.tx.now);
  const asked = moveTo(
    { ...payment, decidedTier: null, details: { ...payment.details, asking, approval: undefined, answers: undefined } },
    "asking",
    work.tx.now,
  );
  // A wallet's link must exist before the owner is told of it.
  return asking.via === "wallet" ? asked : restingUntil(await tellOwner(work, asked), asking.expiresAt);
}

/** One person's yes. The payment waits on until enough people have said it, and then for a wallet that asks too. */
export async function approveAs(work: Work, payment: Payment<"asking">, answer: OwnerAnswer): Promise<Payment> {
  const quorum = await quorumOf(work, payment);
  const answers = await approvalsWith(work, payment, answer, quorum);
  const asking = { ...payment.details.asking, needed: quorum.count > 1 ? quorum.count : undefined };
  const answered = withDetails(payment, { answers, asking });
  if (answers.length < quorum.count) return answered;
  if (!walletAsks(work, payment)) return approve(work, answered, answer);
  const expiresAt = work.tx.now + asking.expiresAt - asking.since;
  return held(
    withDetails(answered, { asking: { ...asking, via: "wallet", expiresAt, alerted: undefined } }),
    work.tx.now,
  );
}

/** An approval also releases the payments to that payee which waited for nothing more than it answers. */
async function approve(work: Work, payment: Payment<"asking">, answer: OwnerAnswer): Promise<Payment> {
  const { answers = [answerOf(work, answer, "approved")] } = payment.details;
  const approved = await withApproval(work, withDetails(payment, { answers }), answer);
  for (const [waiting, passed] of await siblingsOf(work, payment, answer)) {
    const event = { verb: "released", actor: answer.actor, data: { with: payment.id } };
    const released = await savePayment(work, waiting, await climb(work, passed, 3, "pass"), event);
    work.tx.afterCommit(() => work.engine.worker.drive(released));
  }
  return climb(work, approved, 3, "pass");
}

export async function decline(work: Work, payment: Payment<"asking">, answer: OwnerAnswer): Promise<Payment> {
  const answers = [...(payment.details.answers ?? []), answerOf(work, answer, "declined")];
  return blockWith(withDetails(payment, { answers }), await declineStep(work, payment, answer), work.tx.now);
}

async function awaitOwner(engine: PaymentEngine, payment: Payment<"asking">): Promise<Payment> {
  const news = await hearFromOwner(engine, payment);
  if (news.type === "none") return rest(engine, payment, news.lookAgainAt);
  return commit(engine, payment, news.type, async (work) => {
    if ("answer" in news) return (news.type === "approved" ? approve : decline)(work, payment, news.answer);
    if (news.type === "expired") {
      // No answer says nothing about the payee: the owner may have been asleep.
      const reasons = [news.reason ?? "The owner did not answer in time."];
      return blockWith(
        payment,
        ownerStep(work, payment, { outcome: "block", codes: ["expired"], reasons }),
        work.tx.now,
      );
    }
    const asked = withDetails(payment, { asking: news.asking });
    return restingUntil(news.type === "asked" ? await tellOwner(work, asked) : asked, news.lookAgainAt);
  });
}

// 4. Start: the hard rules, the owner-only codes and the halt once more, in the transaction that commits the request.

/** Made before a commit that may clear the payment, so that it can start in that commit. A process that is stopping starts none. */
async function prepareAhead(
  engine: PaymentEngine,
  payment: Payment,
  priced?: PricedQuote,
  content?: Content,
): Promise<Preparation | undefined> {
  return engine.worker.isStopping ? undefined : prepare(engine, payment, priced, content);
}

async function startIfCleared(
  work: Work,
  payment: Payment,
  input: RuleInput,
  preparation?: Preparation,
): Promise<Payment> {
  if (payment.state !== "cleared" || !preparation) return payment;
  const { now } = work.tx;
  const objections = objectionsNow(input, payment);
  if (objections.some(({ code }) => code === "halted")) return parked(payment);
  const blocks = blocksAmong(objections);
  if (blocks.length > 0) {
    await alertOnLimits(work, payment, blocks);
    return blockWith(payment, codeStep("Final check", blocks, now), now);
  }
  if (objections.length > 0) return askOwner(work, withStep(payment, codeStep("Final check", objections, now)));
  if (await approvalLapsed(work, payment)) return askOwner(work, payment);
  if ((payment.decidedTier ?? -1) < payment.plannedTier)
    throw new Error(`${payment.id} has no pass at its planned tier`);

  const prepared = await sign(work, preparation);
  if ("state" in prepared) return withOutcome(work, payment, { ...prepared, state: "not_paid" });
  await rememberWallets(work, payment, input);
  const sending = { prepared, firstSentAt: now, lastSentAt: now, attempts: 1 };
  return moveTo({ ...payment, decidedAt: now, details: { ...payment.details, sending } }, "sending", now);
}

async function start(engine: PaymentEngine, payment: Payment): Promise<Payment> {
  const preparation = await prepare(engine, payment);
  return commit(engine, payment, "started", async (work) =>
    startIfCleared(work, payment, await ruleInputAround(work, payment), preparation),
  );
}

// 5. Send the committed request. Every retry sends the same one.

const MAX_AUTOMATIC_SENDS = 3;

async function send(
  engine: PaymentEngine,
  payment: Payment<"sending" | "resending">,
  resumed: boolean,
): Promise<Payment> {
  const rail = railFor(engine, payment.kind);
  const sent = payment.details.sending;
  // After a stall this long, another worker may have called the payment unknown and the owner may have ruled on it.
  const stalled = engine.clock.now() - sent.lastSentAt >= LEASE_MS;
  if (resumed || stalled || !rail) return commit(engine, payment, "recovered", (work) => recoverSend(work, payment));
  const outcome = await callRail(engine, rail, payment);
  if (outcome.state === "unknown" && !outcome.response && mayAskAgain(sent))
    return commit(engine, payment, "recovered", (work) => recoverSend(work, payment, outcome));
  return settle(engine, payment, outcome);
}

function callRail(
  engine: PaymentEngine,
  rail: Rail,
  payment: Payment<"sending" | "resending" | "collecting">,
): Promise<RailOutcome> {
  const { prepared, attempts } = payment.details.sending;
  return rail
    .send(prepared, attempts === 1 ? "first" : "repeat", contentOf(engine.bodies, payment))
    .catch((error: unknown): RailOutcome => ({ state: "unknown", stillRunning: true, error: messageOf(error) }));
}

/** Whether the merchant would give a lost answer again, for the same request and at no charge. */
function mayAskAgain({ prepared, attempts }: Sending): boolean {
  return prepared.replaysAnswer === true && attempts < MAX_AUTOMATIC_SENDS;
}

const INTERRUPTED: RailOutcome = {
  state: "unknown",
  stillRunning: true,
  errorCode: "interrupted",
  error: "Tripwire stopped while this payment was being sent, before it heard the outcome.",
};

/** A send whose worker died may or may not have left. It is repeated only where that cannot pay twice and is still allowed. */
async function recoverSend(
  work: Work,
  payment: Payment<"sending" | "resending">,
  otherwise = INTERRUPTED,
): Promise<Payment> {
  const { sending } = payment.details;
  if (railFor(work.engine, payment.kind)?.resendIsSafe && sending.attempts < MAX_AUTOMATIC_SENDS) {
    const objections = objectionsNow(await ruleInputAround(work, payment), payment);
    if (objections.length === 0) return sendAgain(payment, sending, work.tx.now);
    if (objections.some(({ code }) => code === "halted")) return parked(payment);
  }
  return withOutcome(work, payment, otherwise);
}

export function sendAgain(payment: Payment, sent: Sending, now: number): Payment {
  const details = { ...payment.details, sending: { ...sent, lastSentAt: now, attempts: sent.attempts + 1 } };
  return moveTo({ ...payment, details }, payment.state === "unknown" ? "resending" : payment.state, now);
}

// 6. Settle: paid, not paid, or unknown and still counted.

/** A gateway's caller reads a long answer as it arrives, so proof of payment is committed at its head, not its end. */
async function settle(engine: PaymentEngine, payment: Payment, outcome: RailOutcome): Promise<Payment> {
  if (!outcome.response || !payment.details.streams)
    return book(engine, payment, outcome, await collectWhole(engine, payment, outcome.response));
  const arrival = receive(engine, payment, outcome.response, outcome.state === "paid");
  if (!(await arrival.isBrief)) {
    engine.arrivals.set(payment.id, arrival);
    engine.changes.emit(payment.id, payment);
    const collecting = arrival.isPaid && (await bookAtHead(engine, payment, outcome).catch(() => undefined));
    if (collecting) return collecting;
  }
  return book(engine, payment, outcome, await arrival.collected).finally(() => endArrival(engine, payment.id, arrival));
}

function bookAtHead(engine: PaymentEngine, payment: Payment, outcome: RailOutcome): Promise<Payment> {
  return commit(engine, payment, "settled", async (work) => {
    const booked = await bookPaid(work, payment, { ...outcome, state: "paid" });
    return moveTo(booked as Payment<"sending">, "collecting", work.tx.now);
  });
}

/** Proof of payment, and what was bought, are booked even by a worker that has lost its lease. */
async function book(
  engine: PaymentEngine,
  payment: Payment,
  outcome: RailOutcome,
  collected?: Collected,
): Promise<Payment> {
  try {
    return await commitAnswer(engine, payment, "settled", (work) => withOutcome(work, payment, outcome, collected));
  } catch (error) {
    if (outcome.state !== "paid" || !(error instanceof LeaseLost)) throw error;
    await engine.db.write((tx) => recordRailOutcome(engine, tx, payment.id, outcome, collected));
    throw error;
  }
}

/** A payment is paid for good once its answer is in, or cannot be had. */
async function afterPaying({ engine, tx }: Work, payment: Payment): Promise<Payment> {
  const { sending, response } = payment.details;
  const isLost = sending && (!response || response.incomplete) && TRANSITIONS[payment.state].includes("collecting");
  if (!isLost || !mayAskAgain(sending)) return moveTo(withoutSignature(engine, payment), "paid", tx.now);
  const collecting = moveTo({ ...payment, details: { ...payment.details, sending } }, "collecting", tx.now);
  return (await haltWithin(engine, tx)) ? parked(collecting) : sendAgain(collecting, sending, tx.now);
}

/** Takes in the rest of a paid answer, or asks again for one that was lost. */
async function collect(engine: PaymentEngine, payment: Payment<"collecting">, resumed: boolean): Promise<Payment> {
  const arrival = engine.arrivals.get(payment.id);
  if (arrival) {
    const collected = await arrival.collected;
    return book(engine, payment, { state: "paid" }, collected).finally(() => endArrival(engine, payment.id, arrival));
  }
  const rail = !resumed && payment.details.sending.attempts > 1 ? railFor(engine, payment.kind) : undefined;
  const response = rail && (await callRail(engine, rail, payment)).response;
  return book(engine, payment, { state: "paid" }, await collectWhole(engine, payment, response));
}

export async function withOutcome(
  work: Work,
  before: Payment,
  outcome: RailOutcome,
  collected?: Collected,
): Promise<Payment> {
  const { now } = work.tx;
  const payment = await keepResponse(work, before, collected);
  switch (outcome.state) {
    case "paid":
      return afterPaying(work, payment.state === "collecting" ? payment : await bookPaid(work, payment, outcome));
    case "not_paid":
      return block(
        await bookNotPaid(work, payment, outcome),
        chargedNothing(payment) ? "nothing_to_pay" : "payment_failed",
        now,
      );
    case "unknown":
    case "held": {
      const unknown = moveTo(await bookUnknown(work, payment, outcome), "unknown", now);
      return restingUntil(unknown, payment.details.sending ? now + FIRST_LOOKUP_MS : null);
    }
    case "in_transit":
    case "returned":
      // The amount stays counted while the invoice is open, and payouts reports what becomes of it.
      return moveTo(withResult(work, payment, outcome), payment.state === "paid" ? "paid" : "at_bank", now);
  }
}

/** Books an outcome from outside the payment's own worker: a bank's report, or proof that came after a lease ran out. */
export async function recordRailOutcome(
  engine: PaymentEngine,
  tx: Tx,
  paymentId: string,
  outcome: RailOutcome,
  collected?: Collected,
): Promise<Payment> {
  const work = { engine, tx };
  const payment = await requirePayment(tx.sql, paymentId);
  if (!isNews(payment, outcome) && !collected) return payment;
  await requireAsSealed(engine, tx.sql, sealedPayments, paymentId);
  const next = await (isNews(payment, outcome)
    ? withOutcome(work, payment, outcome, collected)
    : keepResponse(work, payment, collected));
  return savePayment(work, payment, next, { verb: "settled" });
}

// 7. Confirm an unknown payment. The looking goes on after the owner says "not paid", since late proof is booked.

async function confirm(engine: PaymentEngine, payment: Payment): Promise<Payment> {
  const news = await askRail(engine, payment);
  return "askAgainAt" in news ? rest(engine, payment, news.askAgainAt) : settle(engine, payment, news);
}

/** Books the chain's word, which outranks the merchant's and the owner's. False while the request or its answer is under way. */
export async function recordProof(
  work: Work,
  paymentId: string,
  proof: OutcomeOf<"paid" | "not_paid">,
): Promise<boolean> {
  const payment = await requirePayment(work.tx.sql, paymentId);
  if (payment.phase === "send" || payment.phase === "collect") return false;
  if (isBooked(payment, proof)) return true;
  await requireAsSealed(work.engine, work.tx.sql, sealedPayments, paymentId);
  const verb = proof.state === "paid" ? "confirmed" : "disproved";
  await savePayment(work, payment, await withOutcome(work, payment, proof), { verb });
  return true;
}

export async function resolve(
  work: Work,
  payment: Payment,
  state: "paid" | "not_paid",
  resolvedBy: string,
): Promise<Payment> {
  const { now } = work.tx;
  const booked = state === "paid" ? await bookPaid(work, payment, { state }) : payment;
  const resolved = withResult(work, booked, { state }, { resolvedBy });
  if (state === "paid") return moveTo(resolved, "paid", now);
  if (!payment.details.sending) return block(resolved, "payment_failed", now);
  return restingUntil(block(resolved, "payment_failed", now, "marked_not_paid"), now + FIRST_LOOKUP_MS);
}

/** Takes a payment one step. `resumed` says that it was claimed from the database, so its last worker's call may have been made. */
export async function advance(engine: PaymentEngine, payment: Payment, resumed: boolean): Promise<Payment> {
  switch (payment.state) {
    case "sharing_review":
      return endSharedReview(engine, payment);
    case "quoting":
      return quote(engine, payment, resumed);
    case "checking":
      return checkTask(engine, payment, resumed);
    case "at_panel":
      return askPanel(engine, payment, resumed);
    case "asking":
      return awaitOwner(engine, payment);
    case "cleared":
      return start(engine, payment);
    case "sending":
    case "resending":
      return send(engine, payment, resumed);
    case "unknown":
    case "marked_not_paid":
      return confirm(engine, payment);
    case "collecting":
      return collect(engine, payment, resumed);
    case "at_bank":
    case "paid":
    case "blocked":
      return rest(engine, payment, null);
  }
}
