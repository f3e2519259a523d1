import { messageOf } from "@/lib/core/errors";
import type { Log } from "@/lib/system/log";

export interface Chore {
  name: string;
  everyMs: number;
  run(): Promise<unknown>;
}

const LOG_EVERY_MS = 30_000;

/** Runs chores, each on its own timer and never two runs of one at once, so a slow one holds up no other. */
export class Background {
  private readonly timers: NodeJS.Timeout[] = [];
  private readonly running = new Map<Chore, Promise<void>>();
  private readonly loggedAt = new Map<Chore, number>();

  constructor(private readonly log: Log) {}

  repeat(chore: Chore): void {
    this.timers.push(setInterval(() => void this.runOnce(chore), chore.everyMs).unref());
  }

  /** Never rejects: a chore that fails is logged, and tried again next time. */
  runOnce(chore: Chore): Promise<void> {
    const run = this.running.get(chore) ?? this.attempt(chore).finally(() => this.running.delete(chore));
    this.running.set(chore, run);
    return run;
  }

  async stop(): Promise<void> {
    for (const timer of this.timers.splice(0)) clearInterval(timer);
    await Promise.all(this.running.values());
  }

  private async attempt(chore: Chore): Promise<void> {
    try {
      await chore.run();
    } catch (error) {
      if (performance.now() - (this.loggedAt.get(chore) ?? -Infinity) < LOG_EVERY_MS) return;
      this.loggedAt.set(chore, performance.now());
      this.log.error({ chore: chore.name, error: messageOf(error) }, "background work failed");
    }
  }
}
