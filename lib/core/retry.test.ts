import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { backoff, retry, type RetryOptions } from "./retry";

/** Plays the outcomes in turn, the last for ever, and notes when each try began. */
async function play(outcomes: unknown[], options: RetryOptions<unknown>) {
  const [startedAt, times] = [Date.now(), [] as number[]];
  const attempt = async (tryNumber: number) => {
    times.push(Date.now() - startedAt);
    const outcome = outcomes[Math.min(tryNumber, outcomes.length) - 1];
    if (outcome instanceof Error) throw outcome;
    return outcome;
  };
  const ended = retry(attempt, options).then(
    (value) => ({ value }),
    (error) => ({ error }),
  );
  await vi.runAllTimersAsync();
  return { ...(await ended), times };
}

describe("retry", () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());
  const [down, refused] = [new TypeError("down"), new Error("refused")];

  test("doubles the pause up to the longest, and ends at the first success", async () => {
    const played = await play([down, down, down, down, "up"], { retries: 9, pauseMs: 100, maxPauseMs: 300 });
    expect(played).toEqual({ value: "up", times: [0, 100, 300, 600, 900] });
  });

  test("throws the last error once the retries are spent", async () => {
    expect(await play([down, refused], { retries: 2, pauseMs: 0 })).toEqual({ error: refused, times: [0, 0, 0] });
  });

  test("does not repeat after an error that is final", async () => {
    const played = await play([down, refused, "up"], { retries: 9, pauseMs: 1, ifError: (error) => error === down });
    expect(played).toEqual({ error: refused, times: [0, 1] });
  });

  test("repeats after an unwanted result, and hands over the last one", async () => {
    const played = await play([429, 503], { retries: 1, pauseMs: 10, ifResult: () => true });
    expect(played).toEqual({ value: 503, times: [0, 10] });
  });

  test("waits as long as a result asks, but never less than the usual pause", async () => {
    const played = await play([5000, 0, false], { retries: 9, pauseMs: 100, ifResult: (asked) => asked as number });
    expect(played.times).toEqual([0, 5000, 5200]);
  });

  test("begins no pause that would end past the time limit", async () => {
    expect((await play([down], { forMs: 1000, pauseMs: 400, maxPauseMs: 400 })).times).toEqual([0, 400, 800]);
    expect(await play([9], { forMs: 1000, pauseMs: 1, ifResult: () => 2000 })).toEqual({ value: 9, times: [0] });
  });

  test("an abort ends the pause, and the last try's error is thrown", async () => {
    const stop = new AbortController();
    setTimeout(() => stop.abort(), 150);
    expect(await play([down], { retries: 9, pauseMs: 100, signal: stop.signal })).toEqual({
      error: down,
      times: [0, 100],
    });
  });

  test("an abort never discards a result, nor prevents the first try", async () => {
    const signal = AbortSignal.abort();
    expect(await play(["paid"], { retries: 9, pauseMs: 1, signal })).toEqual({ value: "paid", times: [0] });
  });
});

test.each([
  [{ failures: 1 }, 1000],
  [{ failures: 4 }, 8000],
  [{ failures: 5000 }, 60_000],
  [{ waitedMs: 0 }, 1000],
  [{ waitedMs: 20_000 }, 5000],
  [{ waitedMs: 1e9 }, 60_000],
])("the back-off after %o is %i ms", (since, pauseMs) => {
  expect(backoff(since, 1000, 60_000)).toBe(pauseMs);
});

test("a simulation's own wait takes the place of the timer", async () => {
  const waits: number[] = [];
  const wait = async (ms: number) => waits.push(ms);
  await retry(async (tryNumber) => tryNumber, { retries: 3, pauseMs: 3_600_000, wait, ifResult: () => true });
  expect(waits).toEqual([3_600_000, 7_200_000, 14_400_000]);
});
