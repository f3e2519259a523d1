import { TripwireError } from "@/lib/core/errors";

/** How many of a caller's requests go straight in during one turn of the event loop. */
const FREE_A_TURN = 32;
/** How many waiting ones go in each turn. Few, so that turns stay short for everyone else. */
const ADMITTED_A_TURN = 2;
export const MAX_WAITING = 1000;

/**
 * Keeps one caller's burst from starving the rest. It paces by turns of the event loop, which take no time while the
 * process has room, and holds no place for a request, so a slow merchant or a long stream delays nobody.
 */
export class Turnstile {
  private readonly passed = new Map<string, number>();
  private readonly waiting = new Map<string, number>();
  /** A lane for each caller and destination, in the order in which they are served. */
  private readonly lanes = new Map<string, { caller: string; queue: (() => void)[] }>();
  private isTurning = false;

  /** Throws when too many of the caller's requests are waiting already. */
  pass(caller: string, destination: string): Promise<void> | undefined {
    this.keepTurning();
    const key = `${caller}\n${destination}`;
    const passed = this.passed.get(caller) ?? 0;
    if (passed < FREE_A_TURN && !this.lanes.has(key)) return void this.passed.set(caller, passed + 1);
    const waiting = this.waiting.get(caller) ?? 0;
    if (waiting >= MAX_WAITING) {
      const message = `${caller} has ${MAX_WAITING} requests waiting their turn. Nothing was paid. Send fewer at once.`;
      throw new TripwireError("rate_limited", message, { retryAfterSeconds: 2 });
    }
    this.waiting.set(caller, waiting + 1);
    const lane = this.lanes.get(key) ?? { caller, queue: [] };
    this.lanes.set(key, lane);
    return new Promise((resolve) => lane.queue.push(resolve));
  }

  private keepTurning(): void {
    if (this.isTurning) return;
    this.isTurning = true;
    setImmediate(() => {
      this.isTurning = false;
      this.passed.clear();
      for (let admitted = 0; admitted < ADMITTED_A_TURN; admitted++) this.admitNext();
      if (this.lanes.size > 0) this.keepTurning();
    });
  }

  private admitNext(): void {
    const [first] = this.lanes;
    if (!first) return;
    const [key, lane] = first;
    lane.queue.shift()?.();
    this.waiting.set(lane.caller, (this.waiting.get(lane.caller) ?? 1) - 1);
    if (this.waiting.get(lane.caller) === 0) this.waiting.delete(lane.caller);
    this.lanes.delete(key);
    if (lane.queue.length > 0) this.lanes.set(key, lane);
  }
}
