import type { Tier } from "@/lib/ladder/codes";
import type { Policy } from "@/lib/ladder/policy";
import type { Micros } from "@/lib/core/money/usd";

/** What the outside world knows of one payment. Tripwire's tables play no part in it. */
export interface Dealings {
  /** The highest rung that was asked about it, and the highest that passed it. */
  asked: Tier;
  passed: Tier;
  /** The owner approved another payment to its payee, which answered this one too. */
  released?: true;
  /** The endings that someone outside has given cause for. */
  causes: Set<string>;
  quotes: { priceMicros: Micros; payTo: string }[];
  /** When each call or signature that could still move money stops being able to. */
  exposures: Set<{ until: number }>;
  sends: number;
  held: boolean;
  chargedMicros: Micros;
}

export class Books {
  halted = false;
  /** The most that the bank's fees so far can be worth. They count against the allowance for invoices. */
  bankFeeMicros = (): Micros => 0;
  /** What has been charged for: intents by URL, and gateway calls by payment. */
  readonly bought = new Set<string>();
  /** The URLs of the gateway calls that are under way. */
  readonly calling = new Set<string>();
  private readonly dealings = new Map<string, Dealings>();

  constructor(public policy: Policy) {}

  of(paymentId: string): Dealings {
    const known = this.dealings.get(paymentId);
    if (known) return known;
    const fresh: Dealings = {
      asked: 0,
      passed: 0,
      causes: new Set(),
      quotes: [],
      exposures: new Set(),
      sends: 0,
      held: false,
      chargedMicros: 0,
    };
    this.dealings.set(paymentId, fresh);
    return fresh;
  }

  /** The gateway reads its quote before there is a payment, so that one is booked under its URL. */
  quotesFor(paymentId: string, url: string | null): Dealings["quotes"] {
    return [...this.of(paymentId).quotes, ...this.of(url ?? "").quotes];
  }

  asked(paymentId: string, tier: Tier): void {
    const dealings = this.of(paymentId);
    if (tier > dealings.asked) dealings.asked = tier;
  }

  passed(paymentId: string, tier: Tier): void {
    const dealings = this.of(paymentId);
    if (tier > dealings.passed) dealings.passed = tier;
  }

  /** The gateway refuses a call before its payment is committed, and by then the cause may have gone. */
  noteBarredCalls(): void {
    for (const url of this.calling) {
      if (this.halted) this.of(url).causes.add("halted");
      if (this.policy.denyList.includes(new URL(url).hostname)) this.of(url).causes.add("payee_denied");
    }
  }

  couldLand(paymentId: string, now: number): boolean {
    return [...this.of(paymentId).exposures].some(({ until }) => now < until);
  }
}
