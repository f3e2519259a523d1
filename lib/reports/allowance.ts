import { and, eq, gte, inArray } from "drizzle-orm";
import { DAY } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import { allowanceLimit } from "@/lib/ladder/limits";
import type { Micros } from "@/lib/core/money/usd";
import { readTotal } from "@/lib/payments/limits/totals";
import type { PaymentEngine } from "@/lib/payments/engine";
import type { Status } from "@/lib/payments/receipts/schema";
import { sumCounted } from "./sums";

/** Counted against the allowance, but not known to be paid. */
export const UNRESOLVED: Status[] = ["payment_unknown", "paying", "pending_human", "pending_network"];

export interface Allowance {
  maxMicros: Micros;
  /** All that counts: paid, reserved and unconfirmed. */
  spentMicros: Micros;
  /** The part of that which is not final. */
  reservedMicros: Micros;
  /** Both absent when the allowance never resets. */
  resetsAt?: number;
  dailyMicros?: Micros;
}

export async function readAllowance(engine: PaymentEngine): Promise<Allowance> {
  const db = engine.db.read;
  const rules = await engine.rules.read(db);
  const { scope, maxMicros } = allowanceLimit(rules, "purchase", engine.clock.now());
  const isOpen = and(
    inArray(payments.status, UNRESOLVED),
    eq(payments.kind, "purchase"),
    gte(payments.createdAt, scope.startsAt),
  );
  const [spent, open] = await Promise.all([readTotal(db, scope), sumCounted(db, isOpen)]);
  const allowance = { maxMicros, spentMicros: spent.micros, reservedMicros: open.micros };
  if (rules.policy.resetPeriod === "never") return allowance;
  return {
    ...allowance,
    resetsAt: scope.endsAt,
    dailyMicros: Math.round(maxMicros / ((scope.endsAt - scope.startsAt) / DAY)),
  };
}
