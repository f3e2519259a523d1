import pRetry from "p-retry";

export interface RetryOptions<Value> {
  /** Tries after the first. Unlimited unless given, so give this or `forMs`. */
  retries?: number;
  /** No pause begins that would end later than this long after the first try. */
  forMs?: number;
  /** The first pause. Each later one is twice as long, up to `maxPauseMs`. */
  pauseMs: number;
  maxPauseMs?: number;
  /** Stretches each pause by a random factor of up to two, so that clients do not all return at once. */
  jitter?: boolean;
  /** Ends a pause early, and the retrying with it. A try that is under way is left to finish. */
  signal?: AbortSignal;
  /** Takes the place of the timer, for a simulation that keeps its own time. */
  wait?(ms: number): Promise<unknown>;
  /** Which errors are worth another try. All of them, unless given. */
  ifError?(error: unknown): boolean;
  /** Which results are worth another try. A number means yes, after at least that many milliseconds. */
  ifResult?(value: Value): boolean | number;
}

function pause(ms: number, signal: AbortSignal | undefined): Promise<unknown> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve(undefined);
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
  });
}

/**
 * Repeats a call that is safe to repeat. However the retrying ends, the caller gets the last try's own result or
 * error, so an abort or a spent limit never hides what the other side said.
 */
export async function retry<Value>(
  attempt: (tryNumber: number) => Promise<Value>,
  options: RetryOptions<Value>,
): Promise<Value> {
  const { retries = Infinity, forMs = Infinity, pauseMs, maxPauseMs = Infinity, jitter, signal } = options;
  const { ifError = () => true, ifResult = () => false, wait } = options;
  const endsAt = performance.now() + forMs;
  let last = attempt(1);
  let again = await last.then(ifResult, ifError);
  // Nearly every first try is the last, and needs no schedule.
  if (again === false) return last;

  const tryOnce = async (tryNumber: number): Promise<void> => {
    if (tryNumber > 1) again = await (last = attempt(tryNumber)).then(ifResult, ifError);
    if (again === false || tryNumber > retries || signal?.aborted) return;
    const usualMs = backoff({ failures: tryNumber }, pauseMs, maxPauseMs);
    const waitMs = again === true ? usualMs : Math.max(again, usualMs);
    if (performance.now() + waitMs > endsAt) return;
    if (wait) await wait(waitMs);
    else if (waitMs > usualMs) await pause(waitMs - usualMs, signal);
    throw new Error("The try is to be repeated.");
  };
  const schedule = { retries, minTimeout: wait ? 0 : pauseMs, maxTimeout: maxPauseMs, randomize: jitter, signal };
  await pRetry(tryOnce, schedule).catch(() => undefined);
  return last;
}

/**
 * The pause before a poll or a delivery that is scheduled, not awaited. It doubles with each failure or, where nothing
 * counts those, is a quarter of the time already waited.
 */
export function backoff(since: { failures: number } | { waitedMs: number }, leastMs: number, mostMs: number): number {
  const grown = "failures" in since ? leastMs * 2 ** Math.min(since.failures - 1, 64) : since.waitedMs / 4;
  return Math.round(Math.max(leastMs, Math.min(mostMs, grown)));
}

/** Aborts after `timeoutMs`, or with the caller's own signal. */
export function deadline(timeoutMs: number, signal?: AbortSignal): AbortSignal {
  const timeout = AbortSignal.timeout(timeoutMs);
  // Without a listener, Node 20 can collect a timeout that only `AbortSignal.any` refers to, and it never fires.
  timeout.addEventListener("abort", () => undefined);
  return signal ? AbortSignal.any([timeout, signal]) : timeout;
}
