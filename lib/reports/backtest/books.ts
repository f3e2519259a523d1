import type { Micros } from "@/lib/core/money/usd";
import { foldAgentId } from "@/lib/ladder/agent-id";
import { applyTrustSignal, NO_TRUST, type PayeeTrust, type TrustSignal } from "@/lib/ladder/calibration";
import type { Candidate } from "@/lib/ladder/candidate";
import type { Finding } from "@/lib/ladder/codes";
import { chargeOf, type Facts, isListed, type RuleInput, type Waiver } from "@/lib/ladder/facts";
import { applyHistoryChange, type HistoryChange, NO_HISTORY, type Part, type PayeeHistory } from "@/lib/ladder/history";
import { KnownPayees } from "@/lib/ladder/known-payees";
import { grantScope, limitsOn, smallChangeScope, type Mandate, type Scope, type Total } from "@/lib/ladder/limits";
import type { QuorumAsked } from "@/lib/ladder/quorum";
import type { Rules } from "@/lib/ladder/rules";

const SWEEP_FROM = 2000;

/** A payee's day also lists its payments that are a person's to decide. */
type Counter = Total & { endsAt: number; asked?: Set<Entry> };
type Charge = NonNullable<Facts["sameCharge"]>;

/** One payment's place in the books, while it can still change. */
export interface Entry extends Charge {
  candidate: Candidate;
  counters: Counter[];
  countedMicros: Micros;
  part?: Part;
  isSent?: boolean;
  quorum?: QuorumAsked;
}

const counterKey = ({ agent, target, startsAt, endsAt }: Scope): string =>
  JSON.stringify([agent, target, startsAt, endsAt]);

/** Entries by key, where a key with none takes no room. */
class Index {
  private readonly sets = new Map<string, Set<Entry>>();

  get(key: string): Entry[] {
    return [...(this.sets.get(key) ?? [])];
  }

  set(key: string, entry: Entry, present: boolean): void {
    const entries = this.sets.get(key) ?? new Set();
    if (present) this.sets.set(key, entries.add(entry));
    else if (entries.delete(entry) && entries.size === 0) this.sets.delete(key);
  }
}

/**
 * What the database would hold had the draft been in force. It keeps a record for each payee and each period still
 * running, and nothing for a payment once it has ended and left the duplicate window.
 */
export class Books {
  readonly approved = new KnownPayees();
  private readonly acquainted = new KnownPayees();
  readonly agentsReported = new Map<string, number>();
  private readonly histories = new Map<string, PayeeHistory>();
  private readonly trusts = new Map<string, PayeeTrust>();
  private readonly counters = new Map<string, Counter>();
  private readonly openCharges = new Index();
  private readonly lastCharges = new Map<string, Charge>();
  private readonly unconfirmed = new Index();
  private sweepAt = SWEEP_FROM;

  constructor(readonly rules: Rules) {}

  input(candidate: Candidate, mandate: Mandate | undefined, circumstances: Finding[], now: number): RuleInput {
    const { rules, approved } = this;
    const { group } = candidate.payee;
    const limits = limitsOn(candidate, rules, isListed(candidate, rules, approved), mandate, now);
    const today = this.counters.get(counterKey(grantScope(candidate, now)));
    const facts: Facts = {
      approved,
      acquainted: this.acquainted,
      usedToday: {
        smallChange: this.counters.get(counterKey(smallChangeScope(now)))?.micros,
        payee: today?.micros,
      },
      askedToday: [...(today?.asked ?? [])]
        .filter(({ countedMicros }) => countedMicros > 0)
        .map(({ countedMicros, isSent = false, quorum }) => ({ micros: countedMicros, isSent, quorum })),
      mandate,
      circumstances,
      history: this.historyOf(group),
      trust: this.trusts.get(group) ?? NO_TRUST,
      agentReportedAt: this.agentsReported.get(foldAgentId(candidate.intent.agentId)) ?? null,
      limits: limits.map((limit) => ({
        limit,
        used: this.counters.get(counterKey(limit.scope)) ?? { micros: 0, count: 0 },
      })),
      sameCharge: this.sameCharge(candidate, now),
      unconfirmed: this.unconfirmed.get(group).map(({ id, candidate: { intent } }) => ({ id, intent })),
    };
    return { candidate, rules, facts, now };
  }

  open(charge: Charge, candidate: Candidate, listed: boolean, mandate: Mandate | undefined, waiver?: Waiver): Entry {
    const scopesAs = (kind: Candidate["kind"]): Scope[] =>
      limitsOn({ ...candidate, kind }, this.rules, listed, mandate, charge.createdAt).map(({ scope }) => scope);
    // A budget for each payee does not hold an invoice back, but the invoice uses it up.
    const shared =
      candidate.kind === "invoice" ? scopesAs("purchase").filter(({ target }) => target.startsWith("payee:")) : [];
    shared.push(grantScope(candidate, charge.createdAt));
    if (waiver === "small_change" && !listed) {
      shared.push(smallChangeScope(charge.createdAt));
      this.acquainted.add({ payee: candidate.payee.id });
    }
    const counters = new Set([...scopesAs(candidate.kind), ...shared].map((scope) => this.counterFor(scope)));
    return { ...charge, candidate, counters: [...counters], countedMicros: 0 };
  }

  count(entry: Entry, micros: Micros): void {
    if (micros === entry.countedMicros) return;
    for (const counter of entry.counters) {
      counter.micros += micros - entry.countedMicros;
      counter.count += Math.sign(micros) - Math.sign(entry.countedMicros);
    }
    this.openCharges.set(this.chargeKey(entry.candidate, entry.countedMicros), entry, false);
    this.openCharges.set(this.chargeKey(entry.candidate, micros), entry, micros > 0);
    entry.countedMicros = micros;
  }

  markAsked(entry: Entry, quorum: QuorumAsked | undefined): void {
    if (!this.rules.policy.approvals?.length) return;
    entry.quorum ??= quorum;
    (this.counterFor(grantScope(entry.candidate, entry.createdAt)).asked ??= new Set()).add(entry);
  }

  markUnconfirmed(entry: Entry, unconfirmed: boolean): void {
    this.unconfirmed.set(entry.candidate.payee.group, entry, unconfirmed);
  }

  /** A part is filed under these books' own round and window, which need not be the real ones. */
  changeHistory(entry: Entry, change: HistoryChange): void {
    const { group } = entry.candidate.payee;
    const history = this.historyOf(group);
    let own = change;
    if (change.type === "part_added") {
      entry.part = { ...change.part, round: history.round };
      own = { ...change, part: entry.part, windowMs: this.rules.windowMs };
    }
    if (change.type === "part_removed") own = { ...change, part: entry.part ?? change.part };
    this.histories.set(group, applyHistoryChange(history, own));
  }

  signal(group: string, signal: TrustSignal, at: number): void {
    this.trusts.set(group, applyTrustSignal(this.trusts.get(group) ?? NO_TRUST, signal, at));
  }

  /** Of the ended payments of one amount to one payee, only the latest can ever matter. */
  close(entry: Entry, now: number): void {
    const { id, createdAt, candidate, countedMicros } = entry;
    const key = this.chargeKey(candidate, countedMicros);
    this.openCharges.set(key, entry, false);
    const matters = countedMicros > 0 && countedMicros >= this.rules.flagFloorMicros;
    if (matters && createdAt >= (this.lastCharges.get(key)?.createdAt ?? 0))
      this.lastCharges.set(key, { id, createdAt });
    if (this.counters.size + this.lastCharges.size >= this.sweepAt) this.sweep(now);
  }

  private chargeKey({ payee, intent }: Candidate, micros: Micros): string {
    return `${payee.group} ${micros} ${micros >= this.rules.flagFloorMicros ? chargeOf(intent, this.rules, micros) : ""}`;
  }

  private historyOf(group: string): PayeeHistory {
    return this.histories.get(group) ?? NO_HISTORY;
  }

  private counterFor(scope: Scope): Counter {
    const key = counterKey(scope);
    const counter = this.counters.get(key) ?? { micros: 0, count: 0, endsAt: scope.endsAt };
    this.counters.set(key, counter);
    return counter;
  }

  sameCharge(candidate: Candidate, now: number): Charge | undefined {
    const key = this.chargeKey(candidate, candidate.amountMicros);
    const charges = [...this.openCharges.get(key), ...[this.lastCharges.get(key) ?? []].flat()];
    return charges
      .filter(({ createdAt }) => createdAt > now - this.rules.windowMs)
      .sort((a, b) => b.createdAt - a.createdAt)[0];
  }

  private sweep(now: number): void {
    for (const [key, { endsAt }] of this.counters) if (endsAt <= now) this.counters.delete(key);
    for (const [key, { createdAt }] of this.lastCharges)
      if (createdAt <= now - this.rules.windowMs) this.lastCharges.delete(key);
    this.sweepAt = Math.max(SWEEP_FROM, 2 * (this.counters.size + this.lastCharges.size));
  }
}
