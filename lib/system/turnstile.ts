import { TripwireError } from "@/lib/core/errors";

/** How many of a caller's requests go straight in during one turn of the event loop. */
const FREE_A_TURN = 32;
/** How many waiting ones go in each turn. Few, so that turns stay short for everyone else. */
const ADMITTED_A_TURN = 2;
export const MAX_WAITING = 1000;

/** One caller's waiting requests, in a lane for each destination. */
interface Waiting {
  count: number;
  lanes: Map<string, (() => void)[]>;
}

/** Serves a map's first entry, and sends it to the back if `serve` says that it has more. */
function serveFirst<Value>(line: Map<string, Value>, serve: (value: Value) => boolean): void {
  const [first] = line;
  if (!first) return;
  const [key, value] = first;
  line.delete(key);
  if (serve(value)) line.set(key, value);
}

/**
 * Keeps one caller's burst from starving the rest. It paces by turns of the event loop, which take no time while the
 * process has room, and holds no place for a request, so a slow merchant or a long stream delays nobody.
 */
export class Turnstile {
  private readonly passed = new Map<string, number>();
  /** Callers take turns, and so do the destinations of each. */
  private readonly callers = new Map<string, Waiting>();
  private isTurning = false;

  /** Throws when too many of the caller's requests are waiting already. */
  pass(caller: string, destination: string): Promise<void> | undefined {
    this.keepTurning();
    const passed = this.passed.get(caller) ?? 0;
    const isQueued = this.callers.get(caller)?.lanes.has(destination);
    if (passed < FREE_A_TURN && !isQueued) return void this.passed.set(caller, passed + 1);
    const waiting: Waiting = this.callers.get(caller) ?? { count: 0, lanes: new Map() };
    if (waiting.count >= MAX_WAITING) {
      const message = `${caller} has ${MAX_WAITING} requests waiting their turn. Nothing was paid. Send fewer at once.`;
      throw new TripwireError("rate_limited", message, { retryAfterSeconds: 2 });
    }
    const lane = waiting.lanes.get(destination) ?? [];
    waiting.count++;
    waiting.lanes.set(destination, lane);
    this.callers.set(caller, waiting);
    return new Promise((resolve) => lane.push(resolve));
  }

  private keepTurning(): void {
    if (this.isTurning) return;
    this.isTurning = true;
    setImmediate(() => {
      this.isTurning = false;
      this.passed.clear();
      for (let admitted = 0; admitted < ADMITTED_A_TURN; admitted++) this.admitNext();
      if (this.callers.size > 0) this.keepTurning();
    });
  }

  private admitNext(): void {
    serveFirst(this.callers, (waiting) => {
      serveFirst(waiting.lanes, (lane) => {
        lane.shift()?.();
        return lane.length > 0;
      });
      return --waiting.count > 0;
    });
  }
}
