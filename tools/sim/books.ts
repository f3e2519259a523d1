import type { Tier } from "@/lib/ladder/codes";
import type { Policy } from "@/lib/ladder/policy";
import type { Micros } from "@/lib/core/money/usd";

/** What the outside world knows of one payment. Tripwire's tables play no part in it. */
export interface Dealings {
  /** The highest rung that was asked about it, and the highest that passed it. */
  asked: Tier;
  passed: Tier;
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
  /** The purchases, by URL, that have been charged for. */
  readonly bought = new Set<string>();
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

  asked(paymentId: string, tier: Tier): void {
    const dealings = this.of(paymentId);
    if (tier > dealings.asked) dealings.asked = tier;
  }

  passed(paymentId: string, tier: Tier): void {
    const dealings = this.of(paymentId);
    if (tier > dealings.passed) dealings.passed = tier;
  }

  couldLand(paymentId: string, now: number): boolean {
    return [...this.of(paymentId).exposures].some(({ until }) => now < until);
  }
}
