import { lazy } from "@/lib/core/memoize";
import { requireAttemptLeft, spendAttempt } from "@/lib/identity/rate-limit";
import type { PaymentEngine } from "@/lib/payments/engine";
import { requestsOf } from "@/lib/payments/phases/submit";

/** Checks the caller's key and rate limit, once however often it is called, and throws if either refuses. */
export type Admit = () => Promise<void>;

/** By rate limit: requests that are admitted, or asking to be, and not yet counted in the database. */
const uncounted = new WeakMap<PaymentEngine, Map<string, number>>();

/**
 * Runs a request that must be admitted before any byte leaves. A payment is counted in its own commit and a free request
 * in a later one, so until `work` is done it is counted here.
 */
export async function withAdmission<Result>(
  engine: PaymentEngine,
  caller: { agentId: string; checkKey?: () => Promise<unknown> },
  work: (admit: Admit) => Promise<Result>,
  isCounted: (result: Result) => boolean = () => false,
): Promise<Result> {
  const rule = requestsOf(engine, caller.agentId);
  const underWay = uncounted.get(engine) ?? new Map<string, number>();
  uncounted.set(engine, underWay);
  const change = (by: number): unknown => underWay.set(rule.key, (underWay.get(rule.key) ?? 0) + by);
  let hasAsked = false;
  let mustCount = false;

  const admit = lazy(async () => {
    const ahead = underWay.get(rule.key) ?? 0;
    change(1);
    hasAsked = true;
    const key = caller.checkKey?.();
    const attempt = rule.limit > 0 && requireAttemptLeft(engine.db.read, engine.clock.now(), rule, ahead);
    // A key that no longer pays is told so, whatever its agent's count.
    await Promise.all([key, attempt]).finally(() => key);
    mustCount = rule.limit > 0;
  });

  try {
    const result = await work(admit);
    mustCount &&= !isCounted(result);
    return result;
  } finally {
    const counting = mustCount ? engine.db.writeSoon((tx) => spendAttempt(tx, rule)) : Promise.resolve();
    if (hasAsked) void counting.catch(() => undefined).then(() => change(-1));
  }
}
