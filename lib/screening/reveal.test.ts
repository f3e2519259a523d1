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
  ["a\u202eb", "⟨U+202E⟩"],
  ["a\u{e0068}\u{e0069}b", "⟨hidden: hi⟩"],
])("hidden characters in %j are spelled out", (text, shown) => {
  expect(revealSegments(text, [])[1]).toEqual({ text: shown, kinds: [], hidden: true });
});

test("emoji keep their joiners", () => {
  expect(revealSegments("👩‍💻 ❤️", [])).toEqual([{ text: "👩‍💻 ❤️", kinds: [], hidden: false }]);
});
