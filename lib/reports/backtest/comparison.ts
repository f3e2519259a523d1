import { toUsd } from "@/lib/core/money/usd";
import { isoTime } from "@/lib/core/time";
import type { Rules } from "@/lib/ladder/rules";
import { type BacktestEvent, type EventPage, paymentIdOf, type Recorded } from "./events";
import { actualImpact } from "./impact";
import {
  type BacktestReport,
  type Decision,
  type Difference,
  type Impacts,
  sameDecision,
  Scoreboard,
  shiftBetween,
} from "./report";
import { isLast, type Open, Rerun, type RerunOptions, type Submitted } from "./rerun";

/** One payment under both policies. */
interface Pair {
  draft: Open;
  inForce?: Open;
}

function differenceOf({ payment, departure }: Open, was: Decision, now: Difference["now"]): Difference | undefined {
  const shift = shiftBetween(was, now);
  if (!shift) return undefined;
  const { id, agentId, payee, policyVersion, code } = payment;
  return {
    id,
    createdAt: isoTime(payment.createdAt),
    agentId,
    payee,
    amountUsd: toUsd(payment.amountMicros),
    policyVersion,
    shift,
    was: { outcome: was.outcome, plannedTier: was.plannedTier, codes: was.codes },
    now: { outcome: now.outcome, plannedTier: now.plannedTier, codes: now.codes, reasons: now.reasons },
    unrecorded: departure?.unrecorded ?? [],
    stoppedAs: shift === "lower" && departure?.paidMicros ? (code ?? undefined) : undefined,
  };
}

/**
 * Reruns history under a draft and under the policy in force, each on books of its own, so that every difference is
 * the draft's doing. Without a policy in force, the draft is compared with what really happened.
 */
export class Comparison {
  private readonly draft: Rerun;
  private readonly inForce: Rerun | undefined;
  private readonly score = new Scoreboard();
  /** Payments that both have judged, and that have not ended. */
  private readonly underWay = new Map<string, Pair>();

  constructor(draft: RerunOptions, inForce: Rules | undefined) {
    this.draft = new Rerun(draft);
    this.inForce = inForce && new Rerun({ ...draft, rules: inForce });
  }

  /** `versions` holds the rules that really judged the page's payments. */
  play({ events, payments }: EventPage, versions: Map<number, Rules>): void {
    for (const event of events) {
      const recorded = payments.get(paymentIdOf(event) ?? "");
      if (recorded) this.paymentEvent(event, recorded, versions);
      else for (const rerun of [this.draft, this.inForce]) rerun?.otherEvent(event);
    }
  }

  report(progress: number): BacktestReport {
    return this.score.report(
      progress,
      [...this.underWay.values()].map((pair) => this.impactsOf(pair)),
    );
  }

  private paymentEvent(event: BacktestEvent, recorded: Recorded, versions: Map<number, Rules>): void {
    const { id } = recorded.payment;
    const data = JSON.parse(event.data) as Submitted;
    const draft = this.draft.paymentEvent(event, recorded, data, versions);
    const inForce = this.inForce?.paymentEvent(event, recorded, data, versions);
    const base = inForce ? inForce.decided?.now : draft?.decided?.was;
    if (!draft?.decided || !base) return;
    if (!this.underWay.has(id)) {
      const { was, now } = draft.decided;
      this.score.addDecision(sameDecision(was, now), differenceOf(draft, base, now));
      this.underWay.set(id, { draft, inForce });
    }
    if (!isLast(event, recorded, data)) return;
    this.underWay.delete(id);
    this.score.addImpacts(this.impactsOf({ draft, inForce }));
  }

  private impactsOf({ draft, inForce }: Pair): Impacts {
    const actual = actualImpact(draft.payment);
    return {
      actual,
      inForce: (inForce && this.inForce?.impactOf(inForce)) ?? actual,
      draft: this.draft.impactOf(draft),
    };
  }
}
