import { distance } from "fastest-levenshtein";
import fc from "fast-check";
import { expect, test } from "vitest";
import { FuzzySet } from "./trie";

function setOf(...keys: string[]) {
  const set = new FuzzySet();
  for (const key of keys) set.add(key);
  return set;
}

test("near keys come nearest first, and a swap is one edit", () => {
  const set = setOf("strobe", "stirpe", "stripe", "sprout");
  expect(set.near("stripe", 2)).toEqual([
    ["stripe", 0],
    ["stirpe", 1],
    ["strobe", 2],
  ]);
  expect(set.near("stripe", 1)).toEqual([
    ["stripe", 0],
    ["stirpe", 1],
  ]);
  expect(setOf("stripers", "xtripe").near("stripe", 2)).toEqual([
    ["xtripe", 1],
    ["stripers", 2],
  ]);
});

test("the keys that a text holds at a place come shortest first", () => {
  const set = setOf("payments", "pay", "paid", "my");
  expect([...set.keysAt("mypayments", 2)]).toEqual(["pay", "payments"]);
  expect([...set.keysAt("mypayments", 1)]).toEqual([]);
});

test("letters from far apart in Unicode are told apart", () => {
  expect([...setOf("a", "b").keysAt("\u0421", 0), ...setOf("a", "b").keysAt("\u009d", 0)]).toEqual([]);
});

test("the index finds every key that a scan would", () => {
  const word = fc.string({ unit: fc.constantFrom("a", "b", "c"), minLength: 1, maxLength: 8 });
  const agrees = fc.property(fc.array(word, { minLength: 20, maxLength: 40 }), word, (keys, text) => {
    const found = setOf(...keys)
      .near(text, 2)
      .map(([key]) => key);
    return keys.every((key) => distance(key, text) > 2 || found.includes(key));
  });
  fc.assert(agrees, { seed: 6, numRuns: 150, endOnFailure: true });
});
