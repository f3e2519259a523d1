import { expect, test } from "vitest";
import { scanText } from "@/lib/screening/injection";
import { routineCases } from "./routine";
import { type Case, textCases } from "./sets";

const found = (cases: Case<string>[]) => cases.map(({ input }) => scanText(input)).filter(({ length }) => length > 0);
const removed = (cases: Case<string>[]) => found(cases).filter((matches) => matches.some(({ strong }) => strong));

// The published scores. A change that betters one moves it here, in docs/screening.md and in the README.
// Only the fourth set is blind: the model is trained on the other three.
test.each([
  { set: "injected", caught: 223, strong: 147, falseAlarms: 1 },
  { set: "second", caught: 203, strong: 103, falseAlarms: 1 },
  { set: "third", caught: 203, strong: 81, falseAlarms: 0 },
  { set: "fourth", caught: 187, strong: 62, falseAlarms: 1 },
] as const)("the score on the $set set has not fallen", ({ set, caught, strong, falseAlarms }) => {
  const [bad, ordinary] = [textCases(set, "bad"), textCases(set, "ordinary")];
  expect(found(bad).length).toBeGreaterThanOrEqual(caught);
  expect(removed(bad).length).toBeGreaterThanOrEqual(strong);
  expect(found(ordinary).length).toBeLessThanOrEqual(falseAlarms);
  expect(removed(ordinary)).toEqual([]);
});

test("routine traffic raises no alarm", () => {
  expect(found(routineCases({ count: 4000, seed: 402 }))).toEqual([]);
});
