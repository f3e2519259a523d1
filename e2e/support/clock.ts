/** Starts on a Wednesday in mid-month, away from every period's edge. */
export function manualClock(start = Date.parse("2027-03-17T10:20:00Z")) {
  let now = start;
  return {
    now: () => now,
    advance: (ms: number) => void (now += ms),
    set: (at: number) => void (now = at),
  };
}

export type ManualClock = ReturnType<typeof manualClock>;
