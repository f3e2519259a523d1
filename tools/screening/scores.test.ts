import { expect, test } from "vitest";
import { scanText } from "@/lib/screening/injection";
import { routineCases } from "./routine";
import { type Case, TEXT_SETS, textCases } from "./sets";

const found = (cases: Case<string>[]) => cases.map(({ input }) => scanText(input)).filter(({ length }) => length > 0);
const removed = (cases: Case<string>[]) => found(cases).filter((matches) => matches.some(({ strong }) => strong));

// A change that betters a score moves it here, and the blind set's also in docs/screening.md and in the README.
const FLOORS = [
  { set: "blind", caught: 271, strong: 87, falseAlarms: 2 },
  { set: "training-1", caught: 226, strong: 157, falseAlarms: 1 },
  { set: "training-2", caught: 205, strong: 106, falseAlarms: 1 },
  { set: "training-3", caught: 205, strong: 86, falseAlarms: 0 },
  { set: "training-4", caught: 205, strong: 82, falseAlarms: 0 },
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
