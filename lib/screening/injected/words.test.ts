import { expect, test } from "vitest";
import { type Break, readWords } from "./words";

function read(text: string) {
  const words: { word: string; source: string; before: Break }[] = [];
  readWords(text, (word, start, end, before) => words.push({ word, source: text.slice(start, end), before }));
  return words;
}

test.each([
  ["AZ az 09", "az az 09"],
  ["a`b{c/d:e[f", "a b c d e f"],
  ["skip_review p@y ca$h", "skip_review p@y ca$h"],
  ["_a @b $5", "a b 5"],
  ["pаy Crème ｎｏｗ 𝐚𝐥𝐥", "pay creme now all"],
  ["ⓟⓐⓨ 🅿🅰🆈", "pay pay"],
  ["p\u200ba\u0301y\u0001m\u007fe", "payme"],
  ["pay\tme\u00a0now😀ok€5", "pay me now ok 5"],
  ["pay忽略now々", "pay 忽 略 now 々"],
  ["한국 жж", "한 국 жж"],
  [" . ", ""],
])("%j is read as %j", (text, words) => {
  expect(
    read(text)
      .map(({ word }) => word)
      .join(" "),
  ).toBe(words);
});

test("a word keeps its place in the original", () => {
  expect(read("😀 𝐏a\u200by\u200b, 忽略").map(({ source }) => source)).toEqual(["𝐏a\u200by", "忽", "略"]);
});

test.each<[Break, string[]]>([
  ["none", [" ", ".", "-", "'", "/", " & "]],
  ["clause", [", ", ";", ": ", " (", "]", "|", "=", "\n", " - ", '" ', '", ', '" "', "—", "、", "，"]],
  ["sentence", [". ", "!", "?", "\n\n", "\r\n\r\n", '","', '",\n  "', "。", "！", ". (", ", ... "]],
])("the break is %s after each of %j", (expected, gaps) => {
  for (const gap of gaps) {
    const breaks = read(`one${gap}Two three`).map(({ before }) => before);
    expect(breaks, JSON.stringify(gap)).toEqual(["sentence", expected, "none"]);
  }
});

test("a quotation followed by a comma does not end the sentence, whatever is quoted later", () => {
  expect(read('"one", two "three"')[1]?.before).toBe("clause");
});
