import { expect, test } from "vitest";
import { packWeights, unpackWeights } from "./weight-table";

test("weights come back as they were packed, across gaps of any width", () => {
  const features = [2 ** 24 - 1, 1, 255, 510, 766, 1276];
  const weights = [-127, 127, 0, -1, 1, 64];
  const weightOf = unpackWeights(packWeights(features.map((feature, index) => [feature, weights[index]!])));
  expect(features.map(weightOf)).toEqual(weights);
  expect([2, 765, 1021, 1531].map(weightOf)).toEqual([undefined, undefined, undefined, undefined]);
});
