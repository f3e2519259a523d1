import { setImmediate as nextTurn } from "node:timers/promises";
import { perObject } from "@/lib/core/memoize";

/** One for all kinds of read, so that they reach a remote database in one round trip. */
let turn: Promise<unknown> | undefined;

/**
 * Requests that arrive together and ask the same share one read, made after the last of them came. Nothing is kept for
 * later: a cache would let a revoked key pay, or a request leave after a halt.
 */
export function sharedRead<Asker extends object, Value>(
  read: (asker: Asker, key: string) => Promise<Value>,
): (asker: Asker, key?: string) => Promise<Value> {
  const waitingFor = perObject<Asker, Map<string, Promise<Value>>>(() => new Map());
  return (asker, key = "") => {
    const waiting = waitingFor(asker);
    turn ??= nextTurn().then(() => (turn = undefined));
    const answer =
      waiting.get(key) ??
      turn.then(() => {
        waiting.delete(key);
        return read(asker, key);
      });
    waiting.set(key, answer);
    return answer;
  };
}
