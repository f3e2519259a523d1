import { describe, expect, test } from "vitest";
import { MINUTE } from "@/lib/core/time";
import { applyHistoryChange, type HistoryChange, medianPaid, NO_HISTORY, unreviewedSince } from "./history";

const after = (...changes: HistoryChange[]) => changes.reduce(applyHistoryChange, NO_HISTORY);
const paid = (micros: number, wallets: string[] = []): HistoryChange => ({
  type: "paid",
  micros,
  at: micros,
  name: `Shop ${micros}`,
  wallets,
});
const part = (minute: number, micros: number, round = 0) => ({ round, at: minute * MINUTE, micros });
const added = (minute: number, micros: number, round = 0): HistoryChange => ({
  type: "part_added",
  part: part(minute, micros, round),
  windowMs: 60 * MINUTE,
});
const removed = (minute: number, micros: number, round = 0): HistoryChange => ({
  type: "part_removed",
  part: part(minute, micros, round),
});
const upTo = (count: number) => Array.from({ length: count }, (_, n) => n + 1);

describe("payments", () => {
  test("add up, under the latest name", () => {
    expect(after(paid(5, ["a"]), paid(3, ["b", "a"]))).toEqual({
      ...NO_HISTORY,
      name: "Shop 3",
      paidCount: 2,
      paidMicros: 8,
      largestMicros: 5,
      recentMicros: [5, 3],
      lastPaidAt: 3,
      walletsSeen: ["b", "a"],
    });
  });

  test("leave the last 25 amounts and the last 10 wallets", () => {
    const history = after(...upTo(30).map((n) => paid(n, [`w${n}`])));
    expect(history.recentMicros).toEqual(upTo(30).slice(5));
    expect(history.walletsSeen).toEqual(upTo(10).map((n) => `w${31 - n}`));
  });

  test.each([
    [[], 0],
    [[7], 7],
    [[100, 9, 20], 20],
    [[40, 10, 1000, 20], 30],
  ])("of %j have a median of %i", (amounts, median) => {
    expect(medianPaid(after(...amounts.map((micros) => paid(micros))))).toBe(median);
  });

  test("of unknown outcome are counted up and down", () => {
    const by = (step: 1 | -1): HistoryChange => ({ type: "unconfirmed", by: step });
    expect(after(by(1), by(1), by(-1)).unconfirmedCount).toBe(1);
  });
});

describe("the unreviewed sum", () => {
  const passed: HistoryChange = { type: "review_passed" };

  test.each<[name: string, changes: HistoryChange[], sinceMinute: number, micros: number, count: number]>([
    ["adds the parts in the window", [added(1, 5), added(10, 7), added(11, 1), added(30, 2)], 0, 15, 4],
    ["leaves out a part on the window's edge", [added(1, 5), added(10, 7)], 1, 7, 1],
    ["keeps a part while one within two minutes of it counts", [added(10, 5), added(11, 7)], 10.5, 12, 2],
    ["does so whichever was booked first", [added(11, 7), added(10, 5)], 10.5, 12, 2],
    ["tells apart those two minutes apart", [added(10, 5), added(12, 7)], 11, 7, 1],
    ["loses a part that is removed", [added(1, 5), added(10, 7), removed(1, 5)], 0, 7, 1],
    ["loses the earlier of two close parts", [added(11, 7), added(10, 5), removed(10, 5)], 0, 7, 1],
    ["loses the later of two close parts", [added(10, 5), added(11, 7), removed(11, 7)], 0, 5, 1],
    ["takes a part from its own time, not a later one", [added(1, 5), added(10, 7), removed(1, 5)], 5, 7, 1],
    ["ignores the removal of a part it never held", [added(1, 5), removed(10, 5), removed(1, 6)], 0, 5, 1],
    ["restarts when a review passes", [added(1, 5), passed, added(2, 7, 1)], 0, 7, 1],
    [
      "ignores the removal of a part from before the restart",
      [added(1, 5), passed, added(1, 7, 1), removed(1, 5)],
      0,
      7,
      1,
    ],
    ["loses a part from after the restart", [passed, added(1, 7, 1), removed(1, 7, 1)], 0, 0, 0],
  ])("%s", (_, changes, since, micros, count) => {
    expect(unreviewedSince(after(...changes), since * MINUTE)).toEqual({ micros, count });
  });

  test("takes no more room as payments go on", () => {
    expect(after(...upTo(400).map((n) => added(n / 2, 1))).unreviewed.length).toBeLessThanOrEqual(31);
    expect(after(added(1, 5), added(61, 7)).unreviewed).toHaveLength(1);
    expect(after(added(1, 5), removed(1, 5), added(10, 7)).unreviewed).toHaveLength(1);
  });
});

test("the first review stays open until it is itself closed", () => {
  const opened = (paymentId: string): HistoryChange => ({ type: "review_opened", paymentId });
  const closed = (paymentId: string): HistoryChange => ({ type: "review_closed", paymentId });
  expect(after(opened("a"), opened("b"), closed("b")).openReview).toBe("a");
  expect(after(opened("a"), closed("a"))).toEqual(NO_HISTORY);
});
