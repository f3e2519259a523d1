import { distance } from "fastest-levenshtein";
import fc from "fast-check";
import { expect, test } from "vitest";
import { differences } from "./differences";

test.each([
  ["acrne.io", "acme.io", "ac[rn|m]e.io"],
  ["acme", "acme", "acme"],
  ["xacme", "acme", "[x|]acme"],
  ["acme", "xacme", "[|x]acme"],
  ["acmes", "acme", "acme[s|]"],
  ["acme", "acmes", "acme[|s]"],
  ["str1pe.co", "stripe.com", "str[1|i]pe.co[|m]"],
  ["𝐚cme", "acme", "[𝐚|a]cme"],
  ["", "ab", "[|ab]"],
])("%j against %j is %s", (a, b, marked) => {
  expect(
    differences(a, b)
      .map((part) => (part.same ? part.a : `[${part.a}|${part.b}]`))
      .join(""),
  ).toBe(marked);
});

test("an alignment loses nothing, and marks the fewest edits", () => {
  const word = fc.string({ unit: fc.constantFrom("a", "b", "c"), maxLength: 8 });
  const aligns = fc.property(word, word, (a, b) => {
    const parts = differences(a, b);
    expect([parts.map((part) => part.a).join(""), parts.map((part) => part.b).join("")]).toEqual([a, b]);
    const edits = parts.reduce((sum, part) => sum + (part.same ? 0 : Math.max(part.a.length, part.b.length)), 0);
    expect(edits).toBe(distance(a, b));
  });
  fc.assert(aligns, { seed: 6 });
});
