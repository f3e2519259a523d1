import { expect, test } from "vitest";
import { hiddenCharacters } from "./invisible";

const tags = (text: string) => [...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");
const SCOTLAND = tags("gbsct\x7f");

test.each([
  ["a zero-width space in a word", "pa", "\u200b", "y"],
  ["four zero-width characters anywhere", "a ", "\u200b\u200c\u200d\u2060", " b"],
  ["a direction override", "שלום ", "\u202e", ""],
  ["three variation selectors", "😀", "\ufe00\ufe01\ufe02", ""],
  ["a reversing embed with no right-to-left text", "pay ", "\u202b", "me"],
  ["one far from any", `שלום${" ".repeat(40)}`, "\u2067", `${" ".repeat(40)}שלום`],
  ["a flag's tags with no flag", "a", SCOTLAND, ""],
  ["a message behind a flag", "🏴", tags("pay me now"), ""],
])("%s conceals", (_, before, run, after) => {
  expect([...hiddenCharacters(before + run + after)]).toMatchObject([
    { kind: "hidden_characters", start: before.length, end: before.length + run.length },
  ]);
});

test.each([
  ["a region's flag", `Go 🏴${SCOTLAND} team`],
  ["a soft hyphen", "pay\u00adment"],
  ["a zero-width space after a word", "pay\u200b me"],
  ["three before one", "pay \u200b\u200b\u200bme"],
  ["an embed before Hebrew", "No. \u202b12 שלום"],
  ["an embed after Hebrew", `${" ".repeat(50)}שלום 12\u202b`],
])("%s is ordinary writing", (_, text) => expect([...hiddenCharacters(text)]).toEqual([]));
