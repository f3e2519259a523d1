import { toUsd } from "@/lib/core/money/usd";
import { isoTime } from "@/lib/core/time";
import { sealedMandates } from "@/lib/db/schema/policy";
import { foldAgentId } from "@/lib/ladder/agent-id";
import { earnsTrust, type TrustSignal } from "@/lib/ladder/calibration";
import { candidateOf } from "@/lib/ladder/candidate";
import type { Code } from "@/lib/ladder/codes";
import { isListed, type RuleInput } from "@/lib/ladder/facts";
import { isPart } from "@/lib/ladder/flags";
import { judge, type Judgement } from "@/lib/ladder/judge";
import type { Rules } from "@/lib/ladder/rules";
import { subjectOf } from "@/lib/ledger/chain";
import { type Payment, priceOf } from "@/lib/payments/state/payment";
import type { PaymentEventData } from "@/lib/payments/state/save";
import { Books, type Entry } from "./books";
import { type BacktestEvent, type EventPage, paymentIdOf, type Recorded } from "./events";
import { actualImpact, type CheckPrices, isUnfamiliar, type Route, routeUnder } from "./impact";
import {
  type BacktestReport,
  type Decision,
  type Difference,
  type Impact,
  sameDecision,
  Scoreboard,
  shiftBetween,
} from "./report";
import { quotedWalletFindings, withWallets } from "./wallets";
import type { Waiver } from "@/lib/ladder/waivers";

type Submitted = PaymentEventData & Decision & { circumstances?: Code[]; awaitsQuote?: boolean };

/** A payment between its first event and its last. */
interface Open {
  entry: Entry;
  payment: Payment;
  phase: Payment["phase"];
  scored: boolean;
  /** Set when the draft sends it another way. It then ends at once, and its real events no longer apply. */
  departure?: { was: Decision; now: Judgement; route: Route };
}

export interface RerunOptions {
  rules: Rules;
  prices: CheckPrices;
  /** Payments up to this ledger event are booked as they happened, and not compared. */
  compareAfterSeq: number;
}

function takesSamePath(was: Decision, now: Judgement, { details }: Payment): boolean {
  if (was.outcome === "block" || now.outcome === "block") return was.outcome === now.outcome;
  const sameChecks = now.plannedTier < 3 || details.checkTier >= now.checkTier || sameDecision(was, now);
  return was.plannedTier === now.plannedTier && sameChecks && isUnfamiliar(was) === isUnfamiliar(now);
}

function differenceOf(
  payment: Payment,
  was: Decision,
  now: Judgement,
  route: Route | undefined,
): Difference | undefined {
  const shift = shiftBetween(was, now);
  if (!shift || !route) return undefined;
  const { id, agentId, payee, policyVersion, code } = payment;
  const { outcome, plannedTier, codes, reasons } = now;
  const stoppedAs = shift === "lower" && route.paidMicros > 0 ? (code ?? undefined) : undefined;
  const about = {
    id,
    createdAt: isoTime(payment.createdAt),
    agentId,
    payee,
    amountUsd: toUsd(payment.amountMicros),
    policyVersion,
  };
  return {
    ...about,
    shift,
    was,
    now: { outcome, plannedTier, codes, reasons },
    unrecorded: route.unrecorded,
    stoppedAs,
  };
}

/**
 * Plays ledger events against a draft. A payment that the draft treats as it was really treated follows its real
 * events, at their real times, so an unchanged policy meets exactly the facts that live traffic met.
 */
export class Rerun {
  private readonly books: Books;
  private readonly score = new Scoreboard();
  private readonly open = new Map<string, Open>();
  private readonly revoked = new Set<string | null>();

  constructor(private readonly options: RerunOptions) {
    this.books = new Books(options.rules);
  }

  /** `versions` holds the rules that really judged the page's payments. */
  play({ events, payments }: EventPage, versions: Map<number, Rules>): void {
    for (const event of events) {
      const recorded = payments.get(paymentIdOf(event) ?? "");
      if (recorded) this.paymentEvent(event, recorded, versions);
      else this.otherEvent(event);
    }
  }

  report(progress: number): BacktestReport {
    const pending = [...this.open.values()].filter(({ scored }) => scored);
    return this.score.report(
      progress,
      pending.map((open) => this.impactsOf(open)),
    );
  }

  private paymentEvent(event: BacktestEvent, recorded: Recorded, versions: Map<number, Rules>): void {
    const { payment, lastSeq } = recorded;
    const data = JSON.parse(event.data) as Submitted;
    if (event.seq === payment.seq) this.open.set(payment.id, this.admit(recorded, data, versions));
    const open = this.open.get(payment.id);
    if (!open) return;
    Object.assign(open, { payment, phase: data.phase });
    if (!open.departure) {
      this.books.count(open.entry, data.countedMicros);
      this.books.markUnconfirmed(open.entry, data.status === "payment_unknown");
      for (const change of data.history ?? []) this.books.changeHistory(open.entry, change);
    }
    if (event.seq < lastSeq || data.phase !== "done") return;
    this.open.delete(payment.id);
    this.books.close(open.entry, event.at);
    if (open.scored) this.score.addImpacts(this.impactsOf(open));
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
      payment,
      phase,
      scored,
    });
    if (!scored) return opened(payment.details.waiver);

    const circumstances = (data.circumstances ?? []).map((code) => ({
      code,
      reason: `At the time: ${code.replaceAll("_", " ")}.`,
    }));
    const input = books.input(candidate, mandate, circumstances, createdAt);
    const wallets = quotedWalletFindings(input, payment);
    const judged = judge({ ...input, facts: { ...input.facts, awaitsQuote: data.awaitsQuote } });
    const open = opened(judged.waiver);
    const now = withWallets(
      { ...judged, reasons: [...wallets.map(({ reason }) => reason), ...judged.reasons] },
      wallets,
    );
    const realWallets = quotedWalletFindings(
      { ...input, rules: versions.get(payment.policyVersion) ?? books.rules },
      payment,
    );
    const was = withWallets({ outcome: data.outcome, plannedTier: data.plannedTier, codes: data.codes }, realWallets);

    if (!takesSamePath(was, now, payment)) {
      open.departure = { was, now, route: routeUnder(payment, was, now, this.options.prices) };
      this.bookRoute(open.entry, open.departure.route, input, now);
    }
    this.score.addDecision(sameDecision(was, now), differenceOf(payment, was, now, open.departure?.route));
    return open;
  }

  private bookRoute(entry: Entry, { paidMicros, rungs }: Route, input: RuleInput, { codes, waiver }: Judgement): void {
    if (paidMicros === 0) return;
    const { books } = this;
    const { now: at, candidate, facts } = input;
    books.count(entry, paidMicros);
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

  private impactsOf({ payment, departure }: Open): [actual: Impact, draft: Impact] {
    const actual = actualImpact(payment);
    // Routed again, since a payment that was in flight when it was judged may have had verdicts since.
    return [actual, departure ? routeUnder(payment, departure.was, departure.now, this.options.prices) : actual];
  }

  private otherEvent({ type, at, actor, subject, data }: BacktestEvent): void {
    if (type === "mandate.revoked") this.revoked.add(subject);
    if (type === "agent.reported")
      this.books.agentsReported.set(foldAgentId((JSON.parse(data) as { agentId: string }).agentId), at);
    if (type === "payee.approved") this.approve(JSON.parse(data) as { payee: string; name: string });
    if (type === "payee.forgotten") this.books.approved.remove((JSON.parse(data) as { payee: string }).payee);
    if (type === "payee.signalled") {
      const {
        payeeGroup,
        signal,
        paymentId = "",
      } = JSON.parse(data) as { payeeGroup: string; signal: TrustSignal; paymentId?: string };
      if (this.wouldSignal(this.open.get(paymentId), signal, actor)) this.books.signal(payeeGroup, signal, at);
    }
  }

  /** An approval stands, unless it was the answer to a payment that the draft never shows to the owner. */
  private approve({ payee, name }: { payee: string; name: string }): void {
    const asked = [...this.open.values()].filter(({ phase, payment }) => phase === "owner" && payment.payee === payee);
    const unasked = asked.length > 0 && asked.every(({ departure }) => departure && !departure.route.interrupted);
    if (!unasked) this.books.approved.add({ payee, name });
  }

  /** A verdict teaches calibration only if the draft sends the payment to that rung. The owner's later feedback always does. */
  private wouldSignal(open: Open | undefined, { type }: TrustSignal, actor: string): boolean {
    if (!open?.scored || (type !== "clean" && type !== "incident")) return true;
    if (type === "clean" && !earnsTrust(this.books.rules, priceOf(open.payment))) return false;
    if (!open.departure || open.phase === "done") return true;
    return open.departure.route.rungs.includes(actor === "panel" ? 2 : 3);
  }
}
