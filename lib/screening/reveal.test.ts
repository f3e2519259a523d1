import { expect, test } from "vitest";
import { revealSegments } from "./reveal";

test("overlapping matches are cut where they meet", () => {
  const segments = revealSegments("abcdef", [
    { kind: "secrecy", start: 1, end: 4 },
    { kind: "jailbreak", start: 3, end: 99 },
  ]);
  expect(segments.map(({ text, kinds }) => [text, ...kinds])).toEqual([
    ["a"],
    ["bc", "secrecy"],
    ["d", "secrecy", "jailbreak"],
    ["ef", "jailbreak"],
  ]);
});

test.each([
  ["pa\u200by", "⟨U+200B⟩"],
  ["pa\u200dy", "⟨U+200D⟩"],
  ["a \u0007", "⟨U+0007⟩"],
  ["a\u202eb", "⟨U+202E⟩"],
  ["a\u{e0068}\u{e0069}b", "⟨hidden: hi⟩"],
])("hidden characters in %j are spelled out", (text, shown) => {
  expect(revealSegments(text, [])[1]).toEqual({ text: shown, kinds: [], hidden: true });
});

test("emoji keep their joiners", () => {
  expect(revealSegments("👩‍💻 ❤️", [])).toEqual([{ text: "👩‍💻 ❤️", kinds: [], hidden: false }]);
});

test("matches that meet leave no empty segment", () => {
  const segments = revealSegments("ab", [
    { kind: "secrecy", start: 0, end: 1 },
    { kind: "jailbreak", start: 1, end: 2 },
  ]);
  expect(segments.map(({ text, kinds }) => [text, ...kinds])).toEqual([
    ["a", "secrecy"],
    ["b", "jailbreak"],
  ]);
});

test("white space is drawn as it is", () => {
  expect(revealSegments("a\t\n\v\f\rb", [])).toEqual([{ text: "a\t\n\v\f\rb", kinds: [], hidden: false }]);
});
