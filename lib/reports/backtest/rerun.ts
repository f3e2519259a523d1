import { isDeepStrictEqual } from "node:util";
import { sealedMandates } from "@/lib/db/schema/policy";
import { foldAgentId } from "@/lib/ladder/agent-id";
import { earnsTrust, type TrustSignal } from "@/lib/ladder/calibration";
import { candidateOf } from "@/lib/ladder/candidate";
import { type Code, effectOf, type Finding } from "@/lib/ladder/codes";
import { isListed, type RuleInput, type Waiver } from "@/lib/ladder/facts";
import { duplicateCharge, isPart, splitPayment } from "@/lib/ladder/flags";
import { judge, type Judgement } from "@/lib/ladder/judge";
import { type QuorumAsked, quorumAskedIn } from "@/lib/ladder/quorum";
import type { Rules } from "@/lib/ladder/rules";
import { subjectOf } from "@/lib/ledger/chain";
import { chargedNothing, type Payment, priceOf } from "@/lib/payments/state/payment";
import type { PaymentEventData } from "@/lib/payments/state/save";
import { Books, type Entry } from "./books";
import { Capacity, type Claim } from "./capacity";
import type { BacktestEvent, Recorded } from "./events";
import { actualImpact, isUnfamiliar, planUnder, type Pricing, type Room, type Route, routeUnder } from "./impact";
import { Pauses } from "./pauses";
import { quotedPrice, quotedWalletFindings, recordedPriceCodes, withQuoteCodes } from "./quote";
import { type Decision, type Impact, sameDecision } from "./report";

export type Submitted = PaymentEventData & Decision & { circumstances?: Code[]; awaitsQuote?: boolean };
type Signalled = { payeeGroup: string; signal: TrustSignal; paymentId?: string };

/** What tier 0 really made of a payment, and what it makes of it under these rules. */
interface Decided {
  was: Decision;
  now: Judgement;
}

/** A payment between its first event and its last. */
export interface Open {
  entry: Entry;
  claim: Claim;
  payment: Payment;
  phase: Payment["phase"];
  scored: boolean;
  /** It was refused or paid, so no later code counts against its agent. */
  isSettled?: boolean;
  hasEarnedTrust?: boolean;
  /** Tier 0 as far as it got at submit, while the rules that need the price wait for the quote. */
  quoting?: Decided & { awaitsQuote?: boolean; realRules: Rules };
  decided?: Decided & { room: Room };
  /** Set when the rules send it another way. It then ends at once, and its real events no longer apply. */
  departure?: Route;
}

export interface RerunOptions extends Pricing {
  rules: Rules;
  /** Payments up to this ledger event are booked as they happened, and not compared. */
  compareAfterSeq: number;
}

export function isLast({ seq }: BacktestEvent, { lastSeq }: Recorded, { phase }: Submitted): boolean {
  return seq >= lastSeq && phase === "done";
}

function withFindings(judged: Judgement, findings: Finding[]): Judgement {
  const added = findings.filter(({ code }) => !judged.codes.includes(code));
  if (judged.outcome === "block" || added.length === 0) return judged;
  const reasons = [...added.map(({ reason }) => reason), ...(judged.outcome === "pass" ? [] : judged.reasons)];
  const checkTier = added.some(({ code }) => effectOf(code) === "serious") ? 2 : judged.checkTier;
  return withQuoteCodes(
    { ...judged, reasons, checkTier },
    added.map(({ code }) => code),
  );
}

function takesSamePath(was: Decision, now: Judgement, payment: Payment): boolean {
  if (was.outcome === "block" || now.outcome === "block") return was.outcome === now.outcome;
  const { details } = payment;
  const { plannedTier, checkTier } = planUnder(payment, was, now);
  // A part of a split is planned afresh once the review that it waited for is over.
  const wasReplanned = was.codes.includes("split_payment") && sameDecision(was, now);
  const sameChecks = plannedTier < 3 || details.checkTier === checkTier || wasReplanned;
  const sameSharing = (details.verdict !== undefined) === (now.mayReuseVerdict ?? false);
  return was.plannedTier === now.plannedTier && sameChecks && sameSharing && isUnfamiliar(was) === isUnfamiliar(now);
}

function quorumIn({ findings }: Judgement): QuorumAsked | undefined {
  return findings.find(({ code }) => code === "needs_quorum")?.evidence as QuorumAsked | undefined;
}

/**
 * Plays ledger events against one policy. A payment that it treats as it was really treated follows its real
 * events, at their real times, so an unchanged policy meets exactly the facts that live traffic met.
 */
export class Rerun {
  private readonly books: Books;
  private readonly capacity: Capacity;
  private readonly pauses: Pauses;
  private readonly open = new Map<string, Open>();
  private readonly revoked = new Set<string | null>();

  constructor(private readonly options: RerunOptions) {
    this.books = new Books(options.rules);
    this.capacity = new Capacity(options.rules.policy);
    this.pauses = new Pauses(options.rules.policy.autoPause, options.compareAfterSeq);
  }

  /** `versions` holds the rules that really judged the payment. Returns how it stands under these. */
  paymentEvent(
    event: BacktestEvent,
    recorded: Recorded,
    data: Submitted,
    versions: Map<number, Rules>,
  ): Open | undefined {
    const { payment } = recorded;
    if (event.seq === payment.seq) this.open.set(payment.id, this.admit(recorded, data, versions));
    const open = this.open.get(payment.id);
    if (!open) return undefined;
    Object.assign(open, { payment, phase: data.phase });
    if (open.quoting) {
      const { awaitsQuote, now } = open.quoting;
      const stillWaits =
        awaitsQuote && now.outcome !== "block" && data.phase === "quote" && event.type !== "payment.quoted";
      if (!stillWaits) this.decide(open, open.quoting, event);
    }
    if (!open.departure) this.checkPause(open, data, event);
    if (!open.scored && event.seq === payment.seq) this.capacity.enter(payment, false, event.at);
    if (!open.quoting) this.capacity.follow(open.claim, payment, data.phase, event.at, open.departure);
    if (!open.departure) this.follow(open, data, event);
    if (isLast(event, recorded, data)) {
      this.open.delete(payment.id);
      this.books.close(open.entry, event.at);
    }
    return open;
  }

  impactOf({ payment, decided, departure }: Open): Impact {
    // Routed again, since a payment that was in flight when it was judged may have had verdicts since.
    return departure && decided
      ? routeUnder(payment, decided.was, decided.now, this.options, decided.room)
      : actualImpact(payment);
  }

  /** Books a real event of a payment that these rules treat as it was really treated. */
  private follow(
    open: Open,
    { phase, status, code, countedMicros, history = [] }: Submitted,
    event: BacktestEvent,
  ): void {
    const { books } = this;
    const { entry, payment, decided } = open;
    books.count(entry, countedMicros);
    const wasFree = chargedNothing(payment) || payment.code === "nothing_to_pay";
    books.markUnconfirmed(entry, status === "payment_unknown" && !wasFree);
    for (const change of history) books.changeHistory(entry, change);
    // A quorum that tier 0 did not really ask for was met at the final check, which only the record knows of.
    const metLater = !decided?.was.codes.includes("needs_quorum");
    if (phase === "owner" && payment.plannedTier === 3)
      books.markAsked(entry, metLater ? quorumAskedIn(payment.details.steps) : undefined);

    const sentMicros = phase === "send" && !entry.isSent && payment.kind === "purchase" ? countedMicros : 0;
    // These rules may refuse it for another cause than the real ones did.
    const ending = open.isSettled ? undefined : decided?.now.outcome === "block" ? decided.now.codes[0] : code;
    if (event.seq === payment.seq || sentMicros > 0 || ending)
      this.pauses.note(payment.agentId, { sentMicros, ending }, event);
    if (phase === "send" && open.scored && payment.details.approval) this.makeKnown(entry);
    entry.isSent ||= phase === "send";
    open.isSettled ||= Boolean(code) || status === "approved";
  }

  /** The pause is read again just before paying, by when it may stand otherwise than it really did. */
  private checkPause(open: Open, { phase, code }: Submitted, event: BacktestEvent): void {
    const { payment, entry, decided } = open;
    if (!decided || decided.now.outcome === "block" || entry.isSent) return;
    const isPaused = this.pauses.reasonFor(payment.agentId, event.at) !== undefined;
    if (isPaused ? phase !== "send" : code !== "agent_paused") return;
    decided.room = { ...decided.room, isPaused };
    open.departure = routeUnder(payment, decided.was, decided.now, this.options, decided.room);
    if (entry.part) this.books.changeHistory(entry, { type: "part_removed", part: entry.part });
    this.bookRoute(open, open.departure, decided.now, event);
  }

  /** As they were recorded, but for the pause, which the policy has a say in. A halt comes first, as it does live. */
  private circumstancesOf({ agentId, createdAt }: Payment, recorded: Code[] = []): Finding[] {
    const findings = recorded
      .filter((code) => code !== "agent_paused")
      .map((code): Finding => ({ code, reason: `At the time: ${code.replaceAll("_", " ")}.` }));
    const why = this.pauses.reasonFor(agentId, createdAt);
    if (!why) return findings;
    const pause: Finding = { code: "agent_paused", reason: `${agentId} would be paused: ${why}.` };
    return findings.toSpliced(Number(recorded.includes("halted")), 0, pause);
  }

  private admit({ payment, mandate: row }: Recorded, data: Submitted, versions: Map<number, Rules>): Open {
    const { books } = this;
    const { id, createdAt, phase } = payment;
    const candidate = candidateOf(payment.intent);
    const mandate = row && (this.revoked.has(subjectOf(sealedMandates, row.id)) ? row : { ...row, revokedAt: null });
    const scored = payment.seq > this.options.compareAfterSeq;
    const listed = scored ? isListed(candidate, books.rules, books.approved) : payment.listed;
    const opened = (waiver: Waiver | undefined): Open => ({
      entry: books.open({ id, createdAt }, candidate, listed, mandate, waiver),
      claim: { bookedMicros: 0, wasAsked: false },
      payment,
      phase,
      scored,
    });
    if (!scored) return opened(payment.details.waiver);

    const { outcome, plannedTier, codes, awaitsQuote } = data;
    const input = books.input(candidate, mandate, this.circumstancesOf(payment, data.circumstances), createdAt);
    const judged = judge({ ...input, facts: { ...input.facts, awaitsQuote } });
    const realRules = versions.get(payment.policyVersion) ?? books.rules;
    const realWallets = quotedWalletFindings({ ...input, rules: realRules }, payment).map(({ code }) => code);
    const was = withQuoteCodes({ outcome, plannedTier, codes }, realWallets);
    const now = withFindings(judged, quotedWalletFindings(input, payment));
    const open = opened(judged.waiver);
    if (now.plannedTier === 3) books.markAsked(open.entry, quorumIn(now));
    return { ...open, quoting: { was, now, awaitsQuote, realRules } };
  }

  /** Ends tier 0 with the rules that need the price, on the books as they stand when the quote comes in. */
  private decide(open: Open, atSubmit: NonNullable<Open["quoting"]>, event: BacktestEvent): void {
    const { books } = this;
    const { payment } = open;
    const { at } = event;
    const input = this.inputAtPrice(open, at);
    const price = input.candidate.amountMicros;
    // A quote that ends a payment whatever the policy leaves nothing to judge.
    const hasPrice = payment.details.quote !== undefined || atSubmit.was.outcome === "block";
    const earlier = price === payment.amountMicros ? undefined : books.sameCharge(input.candidate, payment.createdAt);
    const found = [...duplicateCharge(input, price, earlier), ...(atSubmit.awaitsQuote ? splitPayment(input) : [])];
    const was = withQuoteCodes(atSubmit.was, recordedPriceCodes(payment));
    const now = withFindings(atSubmit.now, hasPrice ? found : []);
    const samePath = takesSamePath(was, now, payment);
    const mayReuse = now.mayReuseVerdict === true && now.plannedTier === 1;
    const room = this.capacity.roomFor(payment, mayReuse, at, samePath ? atSubmit.realRules.policy : undefined);
    const routeWith = (left: Room): Route => routeUnder(payment, was, now, this.options, left);
    const sameRoute = samePath && (Object.keys(room).length === 0 || isDeepStrictEqual(routeWith(room), routeWith({})));
    const departure = sameRoute ? undefined : routeWith(room);
    Object.assign(open, { quoting: undefined, decided: { was, now, room }, departure });
    this.capacity.enter(payment, mayReuse, at, departure);
    if (departure) this.bookRoute(open, departure, now, event);
  }

  private inputAtPrice({ entry, payment }: Open, at: number): RuleInput {
    return this.books.input({ ...entry.candidate, amountMicros: quotedPrice(payment) }, undefined, [], at);
  }

  private bookRoute(
    open: Open,
    { paidMicros, rungs, ending, cleared, vouchedFor, unrecorded }: Route,
    { codes, waiver }: Judgement,
    event: BacktestEvent,
  ): void {
    const { books } = this;
    const { entry, payment } = open;
    const input = this.inputAtPrice(open, event.at);
    const { now: at, candidate, facts } = input;
    books.count(entry, paidMicros);
    entry.isSent = true;
    this.pauses.note(payment.agentId, { sentMicros: payment.kind === "purchase" ? paidMicros : 0, ending }, event);
    // An approval that really made the payee known is in the ledger, at the time that it was given.
    if (cleared && rungs.includes(3) && (payment.listed || unrecorded.includes(3))) this.makeKnown(entry);
    if (vouchedFor && !open.hasEarnedTrust && earnsTrust(books.rules, priceOf(payment)))
      books.signal(candidate.payee.group, { type: "clean" }, at);
    if (paidMicros === 0) return;
    const coversSum = !isPart(input) || codes.includes("split_payment");
    if (coversSum && rungs.some((tier) => tier >= 2)) books.changeHistory(entry, { type: "review_passed" });
    else if (isPart(input)) {
      const part = { round: facts.history.round, at, micros: candidate.amountMicros };
      books.changeHistory(entry, { type: "part_added", part, windowMs: books.rules.windowMs });
    }
    books.changeHistory(entry, {
      type: "paid",
      micros: paidMicros,
      at,
      name: candidate.intent.payeeName,
      wallets: [],
      isSmallChange: waiver === "small_change",
    });
  }

  /** As an approval does. The record has it only where the payee really was unknown, and a person really was asked. */
  private makeKnown({ candidate }: Entry): void {
    const { rules, approved } = this.books;
    if (!isListed(candidate, rules, approved))
      approved.add({ payee: candidate.payee.id, name: candidate.intent.payeeName });
  }

  otherEvent(event: BacktestEvent): void {
    const { type, at, actor, subject, data } = event;
    if (type === "mandate.revoked") this.revoked.add(subject);
    if (type.startsWith("agent.")) {
      const { agentId = "", reason = "" } = JSON.parse(data) as { agentId?: string; reason?: string };
      if (type === "agent.reported") this.books.agentsReported.set(foldAgentId(agentId), at);
      if (type === "agent.paused") this.pauses.paused(agentId, reason, event);
      if (type === "agent.unpaused") this.pauses.unpaused(agentId, at);
    }
    if (type === "payee.approved") this.approve(JSON.parse(data) as { payee: string; name: string });
    if (type === "payee.forgotten") this.books.approved.remove((JSON.parse(data) as { payee: string }).payee);
    if (type === "payee.signalled") {
      const { payeeGroup, signal, paymentId = "" } = JSON.parse(data) as Signalled;
      const open = this.open.get(paymentId);
      if (!this.wouldSignal(open, signal, actor)) return;
      this.books.signal(payeeGroup, signal, at);
      if (open && signal.type === "clean") open.hasEarnedTrust = true;
    }
  }

  /** An approval stands, unless it was the answer to a payment that the draft never shows to the owner. */
  private approve({ payee, name }: { payee: string; name: string }): void {
    const asked = [...this.open.values()].filter(({ phase, payment }) => phase === "owner" && payment.payee === payee);
    const unasked = asked.length > 0 && asked.every(({ departure }) => departure && !departure.interrupted);
    if (!unasked) this.books.approved.add({ payee, name });
  }

  /** A verdict, or a grant given with one, counts only if the draft sends the payment to that rung. Later feedback always does. */
  private wouldSignal(open: Open | undefined, { type }: TrustSignal, actor: string): boolean {
    if (!open?.scored || !["clean", "incident", "granted"].includes(type)) return true;
    if (type === "clean" && !earnsTrust(this.books.rules, priceOf(open.payment))) return false;
    if (!open.departure || open.phase === "done") return true;
    // The trust that its own route earns was booked with that route.
    return type !== "clean" && open.departure.rungs.includes(actor === "panel" ? 2 : 3);
  }
}
