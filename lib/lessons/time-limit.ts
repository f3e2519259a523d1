import { createContext, Script } from "node:vm";

const ATTEMPTS = 3;
/** Work that got less of the processor than this share was starved by a busy machine, not slow. */
const FAIR_SHARE = 0.2;

const sandbox: { work?: () => void } = {};
const callWork = new Script("work()");

/**
 * Runs synchronous work and says whether it finished in time. A `vm` timeout is the only thing short of a second
 * thread that can interrupt a regular expression. The work may be started again, so it must be safe to repeat.
 */
export function finishesWithin(limitMs: number, work: () => void): boolean {
  const timeout = Math.max(1, Math.ceil(limitMs));
  sandbox.work = work;
  for (let attempt = 1; ; attempt++) {
    const before = process.cpuUsage();
    try {
      callWork.runInContext(createContext(sandbox), { timeout });
      return true;
    } catch {
      // Either the timeout, or the engine ran out of room to backtrack.
      const { user, system } = process.cpuUsage(before);
      if (attempt === ATTEMPTS || (user + system) / 1000 >= timeout * FAIR_SHARE) return false;
    }
  }
}
