import fc from "fast-check";
import { expect, test } from "vitest";
import { aLesson } from "@/e2e/support/lessons";
import { mayMatch } from "./cues";
import { readLesson } from "./lesson";

const madeOf = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 7 });
const patterns = madeOf(
  "a",
  "B",
  " ",
  "?",
  "*",
  "+",
  "{0,1}",
  "|",
  "(",
  ")",
  "(a|b)",
  "[(]",
  "[|)]",
  "\\(",
  "\\b",
  "^",
  ".",
);

test("a pattern that matches is never ruled out", () => {
  const sound = fc.property(patterns, madeOf("A", "b", " ", "(", "|"), (pattern, text) => {
    const lesson = readLesson(aLesson({ pattern }));
    return Array.isArray(lesson) || !new RegExp(pattern, "i").test(text) || mayMatch(lesson, text.toLowerCase());
  });
  fc.assert(sound, { seed: 7, numRuns: 10_000 });
});

test("a text without the pattern's opening words is ruled out", () => {
  expect(mayMatch(aLesson({ pattern: String.raw`\bwrangler kv (list|get)` }), "git status")).toBe(false);
});
