import { Script } from "node:vm";

const ATTEMPTS = 3;
/** Work that got less of the processor than this share was starved by a busy machine, not slow. */
const FAIR_SHARE = 0.2;

// The script finds its work through a global: a context of its own would add a millisecond to every hook.
const WORK = "tripwire.timedWork";
const callWork = new Script(`globalThis[Symbol.for("${WORK}")]()`);

/**
 * Runs synchronous work and says whether it finished in time. A `vm` timeout is the only thing short of a second
 * thread that can interrupt a regular expression. The work may be started again, so it must be safe to repeat.
 */
export function finishesWithin(limitMs: number, work: () => void): boolean {
  const timeout = Math.max(1, Math.ceil(limitMs));
  Reflect.set(globalThis, Symbol.for(WORK), work);
  for (let attempt = 1; ; attempt++) {
    const before = process.cpuUsage();
    try {
      callWork.runInThisContext({ timeout });
      return true;
    } catch {
      // Either the timeout, or the engine ran out of room to backtrack.
      const { user, system } = process.cpuUsage(before);
      if (attempt === ATTEMPTS || (user + system) / 1000 >= timeout * FAIR_SHARE) return false;
    }
  }
}
