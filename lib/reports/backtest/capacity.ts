import { type Micros, usd } from "@/lib/core/money/usd";
import { spanOf } from "@/lib/core/time";
import { foldAgentId } from "@/lib/ladder/agent-id";
import type { Policy } from "@/lib/ladder/policy";
import {
  areAlike,
  kindOfPurchase,
  mayGoUnchecked,
  VERDICTS_COMPARED,
  verdictCovers,
} from "@/lib/payments/phases/mandate-check";
import { type Payment, priceOf } from "@/lib/payments/state/payment";
import { actualImpact, type Room, type Route } from "./impact";

/** What a payment has taken so far of the things that payments share above tier 0. */
export interface Claim {
  bookedMicros: Micros;
  wasAsked: boolean;
}

/** A purchase under a mandate whose verdict like ones may take. */
interface Lead {
  intent: Payment["intent"];
  priceMicros: Micros;
  passed: boolean;
  ending: Route["ending"];
  coveredMicros: Micros;
}

interface Kind {
  leads: Lead[];
  /** One of its purchases took another route, so the record no longer says which of them need a check. */
  departed: boolean;
}

/** What a mandate has spent with no check set up. */
interface Unchecked {
  micros: Micros;
  departed: boolean;
}

/**
 * The day's check budget, each agent's queue for the owner, and the verdicts and unchecked spend of a mandate.
 * The first two are kept as they really stood as well, since the record is exact for as long as the two agree.
 */
export class Capacity {
  private day = { startsAt: 0, real: 0, rerun: 0 };
  private readonly queues = new Map<string, Record<"real" | "rerun", Set<string>>>();
  private readonly kinds = new Map<string, Kind>();
  private readonly unchecked = new Map<string | null, Unchecked>();

  constructor(private readonly policy: Policy) {}

  /** Given the policy that really judged the payment, it leaves out whatever stands as it really did. */
  roomFor(payment: Payment, mayReuseVerdict: boolean, at: number, real?: Policy): Room {
    const { checkBudgetUsdPerDay, maxWaitingPerAgent } = this.policy;
    const [day, queue] = [this.dayOf(at), this.queueOf(payment)];
    const room: Room = {};
    if (real?.checkBudgetUsdPerDay !== checkBudgetUsdPerDay || day.real !== day.rerun)
      room.checkMicros = usd(checkBudgetUsdPerDay) - day.rerun;
    if (real?.maxWaitingPerAgent !== maxWaitingPerAgent || queue.real.size !== queue.rerun.size)
      room.queueIsFull = queue.rerun.size >= maxWaitingPerAgent;
    if (!mayReuseVerdict) return room;
    const [lead, unchecked, price] = [this.leadFor(payment), this.uncheckedOf(payment), priceOf(payment)];
    if (!real || this.kindOf(payment).departed)
      room.hasVerdict = lead?.passed === true && verdictCovers(lead.priceMicros, price, lead.coveredMicros + price);
    if (!real || unchecked.departed) room.mayGoUnchecked = mayGoUnchecked(lead?.ending, unchecked.micros + price);
    return room;
  }

  /** Books a payment once, as it leaves tier 0. Without a departure it goes as it really went. */
  enter(payment: Payment, mayReuseVerdict: boolean, at: number, departure?: Route): void {
    this.dayOf(at).rerun += departure?.billedMicros ?? 0;
    const { verdict, steps } = payment.details;
    if (!verdict && !mayReuseVerdict) return;
    const [kind, unchecked] = [this.kindOf(payment), this.uncheckedOf(payment)];
    if (departure) kind.departed = unchecked.departed = true;
    if (departure ? !mayReuseVerdict || departure.rungs.length === 0 : verdict?.of === undefined) return;
    const paidMicros = departure?.paidMicros ?? payment.countedMicros;
    if (departure?.unchecked ?? verdict?.of === payment.mandateId) unchecked.micros += paidMicros;
    else if (departure?.reused ?? verdict?.of !== payment.id) {
      const lead = this.leadFor(payment);
      if (lead) lead.coveredMicros += paidMicros;
    } else {
      const passed = departure?.cleared ?? steps.findLast(({ tier }) => tier > 0)?.outcome === "pass";
      const ending = departure ? departure.ending : payment.code;
      const lead = { intent: payment.intent, priceMicros: priceOf(payment), passed, ending, coveredMicros: paidMicros };
      kind.leads = [lead, ...kind.leads].slice(0, VERDICTS_COMPARED);
    }
  }

  /** Follows a payment's real events. It holds a place in the queue for as long as the owner really took. */
  follow(claim: Claim, payment: Payment, phase: Payment["phase"], at: number, departure?: Route): void {
    const day = this.dayOf(at);
    const added = payment.costMicros - claim.bookedMicros;
    day.real += added;
    if (!departure) day.rerun += added;
    claim.bookedMicros = payment.costMicros;

    claim.wasAsked ||= phase === "owner";
    const waits = phase === "owner" || (!claim.wasAsked && phase !== "done" && actualImpact(payment).interrupted);
    const { real, rerun } = this.queueOf(payment);
    real[waits ? "add" : "delete"](payment.id);
    rerun[waits && (departure?.interrupted ?? true) ? "add" : "delete"](payment.id);
  }

  private dayOf(at: number): Capacity["day"] {
    const { startsAt } = spanOf("day", at);
    if (startsAt > this.day.startsAt) this.day = { startsAt, real: 0, rerun: 0 };
    return this.day;
  }

  private queueOf({ agentId }: Payment): Record<"real" | "rerun", Set<string>> {
    const agent = foldAgentId(agentId);
    const queue = this.queues.get(agent) ?? { real: new Set(), rerun: new Set() };
    this.queues.set(agent, queue);
    return queue;
  }

  private kindOf(payment: Payment): Kind {
    const key = kindOfPurchase(payment);
    const kind = this.kinds.get(key) ?? { leads: [], departed: false };
    this.kinds.set(key, kind);
    return kind;
  }

  private uncheckedOf({ mandateId }: Payment): Unchecked {
    const unchecked = this.unchecked.get(mandateId) ?? { micros: 0, departed: false };
    this.unchecked.set(mandateId, unchecked);
    return unchecked;
  }

  private leadFor(payment: Payment): Lead | undefined {
    return this.kindOf(payment).leads.find(({ intent }) => areAlike(intent, payment.intent));
  }
}
