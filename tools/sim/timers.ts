import type { Clock } from "@/lib/core/time";

interface Timer {
  dueAt: number;
  everyMs?: number;
  run(): void;
}

/** Puts the process's timers on the virtual clock, so that a caller's wait ends when the seed says. */
export class Timers {
  private readonly pending = new Set<Timer>();
  private readonly real = { setTimeout, setInterval, clearTimeout, clearInterval };

  constructor(private readonly clock: Clock) {
    const clear = (timer: Timer): unknown => this.pending.delete(timer);
    Object.assign(globalThis, {
      setTimeout: (run: () => void, ms = 0) => this.add({ run, dueAt: clock.now() + ms }),
      setInterval: (run: () => void, ms = 0) => this.add({ run, dueAt: clock.now() + ms, everyMs: ms }),
      clearTimeout: clear,
      clearInterval: clear,
    });
  }

  /** An interval fires once, however far the clock has jumped. */
  fireDue(): void {
    const now = this.clock.now();
    for (const timer of [...this.pending]) {
      if (timer.dueAt > now || !this.pending.has(timer)) continue;
      if (timer.everyMs === undefined) this.pending.delete(timer);
      else timer.dueAt = now + timer.everyMs;
      timer.run();
    }
  }

  restore(): void {
    Object.assign(globalThis, this.real);
  }

  private add(timer: Timer): Timer {
    this.pending.add(timer);
    return timer;
  }
}
