import type { Store } from "@/lib/ledger/store";
import type { PaymentEngine } from "@/lib/payments/engine";
import type { Bank, Sandbox } from "./bank";
import type { Recommendation } from "./decide/recommendation";

/** A change at the bank, with the decision on either side of it. */
export interface Reaction {
  incidentId: string;
  from: Recommendation;
  to: Recommendation;
  /** The webhook that made Tripwire look. Absent when the sweep or a reader found the change. */
  event?: { id: string; name: string };
}

/** What every payout function stands on. */
export interface Payouts extends Store {
  engine: PaymentEngine;
  bank: Bank;
  /** Absent where real money moves. */
  sandbox?: Sandbox;
  /** Signs certificates. */
  certificateKey: Buffer;
  /** How long a transfer must stay paid before it is certified. */
  paidHoldMs: number;
  /** How often a transfer on its way is read again. */
  pollMs: number;
  /** Each hears of this process's reactions once they are committed. */
  reactionListeners: Set<(reaction: Reaction) => void>;
}
