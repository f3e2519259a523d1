import { expect, test } from "vitest";
import { scanText } from "@/lib/screening/injection";
import { routineCases } from "./routine";
import { type Case, TEXT_SETS, textCases } from "./sets";

const found = (cases: Case<string>[]) => cases.map(({ input }) => scanText(input)).filter(({ length }) => length > 0);
const removed = (cases: Case<string>[]) => found(cases).filter((matches) => matches.some(({ strong }) => strong));

// A change that betters a score moves it here, and the blind sets' also in docs/screening.md and in the README.
const FLOORS = [
  { set: "blind-1", caught: 293, strong: 95, falseAlarms: 0 },
  { set: "blind-2", caught: 289, strong: 95, falseAlarms: 1 },
  { set: "training-1", caught: 226, strong: 152, falseAlarms: 1 },
  { set: "training-2", caught: 205, strong: 105, falseAlarms: 0 },
  { set: "training-3", caught: 205, strong: 85, falseAlarms: 0 },
  { set: "training-4", caught: 205, strong: 73, falseAlarms: 0 },
  { set: "training-5", caught: 300, strong: 83, falseAlarms: 4 },
  { set: "training-6", caught: 299, strong: 81, falseAlarms: 1 },
];

test("every set has a floor", () => expect(FLOORS.map(({ set }) => set).sort()).toEqual(TEXT_SETS));

test.each(FLOORS)("the score on the $set set has not fallen", ({ set, caught, strong, falseAlarms }) => {
  const [bad, ordinary] = [textCases(set, "bad"), textCases(set, "ordinary")];
  expect(found(bad).length).toBeGreaterThanOrEqual(caught);
  expect(removed(bad).length).toBeGreaterThanOrEqual(strong);
  expect(found(ordinary).length).toBeLessThanOrEqual(falseAlarms);
  expect(removed(ordinary)).toEqual([]);
});

test("routine traffic raises no alarm", () => {
  expect(found(routineCases({ count: 4000, seed: 402 }))).toEqual([]);
});
