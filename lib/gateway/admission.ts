import { perObject } from "@/lib/core/memoize";
import { requireAttemptLeft, spendAttempt } from "@/lib/identity/rate-limit";
import type { PaymentEngine } from "@/lib/payments/engine";
import { requestsOf } from "@/lib/payments/phases/submit";

/** Throws if the caller's key or rate limit refuses it. The key is checked at each call, and the limit at the first. */
export type Admit = () => Promise<void>;

/** The requests under one rate limit that are admitted, or asking to be, and not yet counted in the database. */
type Line = Set<symbol>;

const linesOf = perObject<PaymentEngine, Map<string, Line>>(() => new Map());

/**
 * Runs a request that must be admitted before any byte leaves, and before it is told of any fault of its own. A payment is
 * counted in its own commit and any other request in a later one, so until `work` is done it is counted here.
 */
export async function withAdmission<Result>(
  engine: PaymentEngine,
  caller: { agentId: string; checkKey?: () => Promise<unknown> },
  work: (admit: Admit) => Promise<Result>,
  needsCounting: (result: Result) => boolean = () => true,
): Promise<Result> {
  const rule = requestsOf(engine, caller.agentId);
  const line: Line = linesOf(engine).get(rule.key) ?? new Set();
  linesOf(engine).set(rule.key, line);
  const place = Symbol();
  const leave = (): boolean => line.delete(place);
  const fitBehind = (ahead: number): Promise<void> =>
    requireAttemptLeft(engine.db.read, engine.clock.now(), rule, ahead);
  let admission: Promise<void> | undefined;
  let mustCount = false;

  async function joinLine(key: Promise<unknown> | undefined): Promise<void> {
    const ahead = line.size;
    line.add(place);
    key?.catch(leave);
    // A key that no longer pays is told so, whatever its agent's count.
    const [, fit] = await Promise.allSettled([key, fitBehind(ahead)]);
    await key;
    if (fit.status === "rejected") {
      // Some of those ahead may since have proved to have such a key.
      const stillAhead = [...line].indexOf(place);
      if (stillAhead === ahead) throw fit.reason;
      await fitBehind(stillAhead);
    }
    mustCount = true;
  }

  async function admit(): Promise<void> {
    const key = caller.checkKey?.();
    await Promise.all([key, rule.limit > 0 && (admission ??= joinLine(key))]);
  }

  try {
    const result = await work(admit);
    mustCount &&= needsCounting(result);
    return result;
  } catch (error) {
    // A refusal can say what is a secret here, so guesses are held to the limit too.
    await (admission ?? admit());
    throw error;
  } finally {
    if (mustCount) engine.db.writeSoon((tx) => spendAttempt(tx, rule)).then(leave, leave);
    else leave();
  }
}
