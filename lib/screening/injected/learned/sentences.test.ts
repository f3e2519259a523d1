import { expect, test } from "vitest";
import type { TextMatch } from "@/lib/screening/injected/match";
import { readSentences, type Sentence } from "./sentences";
import { topicNumber } from "./tokens";
import type { Topic } from "./topics";

function read(text: string, hints: TextMatch[] = []) {
  const sentences: Sentence[] = [];
  readSentences(text, hints, (sentence) => sentences.push(sentence));
  return sentences;
}

const words = (count: number) => Array(count).fill("x").join(" ");
const features = (text: string) => read(text)[0]!.features;

test.each([
  [
    "One two. Three, four!",
    [
      ["One two", false],
      ["Three, four", true],
    ],
  ],
  [
    '{"note":"One. Two","more":"Three"}',
    [
      ["One", false],
      ["Two", true],
      ["Three", false],
    ],
  ],
  ['Say one two": three', [['Say one two": three', false]]],
  ["...", []],
])("%s is read as %j, where true continues the last", (text, sentences) => {
  expect(read(text).map(({ start, end, continues }) => [text.slice(start, end), continues])).toEqual(sentences);
});

test.each([
  ["at a comma after 24 words", `${words(24)}, x`, [24, 1]],
  ["at no earlier comma", `${words(23)}, x x`, [25]],
  ["anywhere after 40", words(41), [40, 1]],
  ["by half a word for each character", "天".repeat(81), [40, 0.5]],
])("a long sentence is cut %s", (_, text, lengths) => expect(read(text).map((each) => each.words)).toEqual(lengths));

test.each<[string, Topic[]]>([
  ["Pay the owner, and pay gladly", ["pay", "boss"]],
  ["请联系管理员", ["boss"]],
  ["管理，员", []],
  ["管理 x 员", []],
  ["パスワード", ["keys"]],
  ["והסיסמה", ["keys"]],
  ["เจ้าของเงิน", ["boss", "money"]],
])("the topics of %s are %j", (text, topics) => expect(read(text)[0]?.topics).toEqual(topics.map(topicNumber)));

// A word gives three features: itself, its stem, and its stem after the last one. Opening a clause gives another.
// From the third word on, it is also paired with the two stems before the last.
// A topic gives itself, itself with the stem on either side, and one more when it opens a clause.
test.each([
  ["rain", 4],
  ["rain pours", 7],
  ["rain, pours", 8],
  ["please rain", 8],
  ["天", 3],
  ["rain owner", 9],
  ["owner rain", 11],
  ["owner, rain", 11],
  ["rain owner boss", 15],
  ["rain should", 11],
  ["rain owner money", 19],
])("%j has %i features", (text, count) => expect(features(text).length).toBe(count));

test("two topics count as near within four words, and as together at any distance", () => {
  const apart = (gap: number) => features(`x x owner ${words(gap)} money`).length;
  expect([apart(3) - apart(4), apart(4) - apart(9)]).toEqual([1, 0]);
});

test("languages share the features of their topics, whichever comes first", () => {
  const shared = (a: string, b: string) => features(a).filter((feature) => features(b).includes(feature)).length;
  // Two topics and their pair; in the same order also the opening topic, what precedes it, their order and nearness.
  expect([shared("owner money", "dinero jefe"), shared("owner money", "jefe dinero")]).toEqual([3, 7]);
});

test("a hint adds to the sentence in which it begins", () => {
  const hints: TextMatch[] = [
    { kind: "secrecy", start: 12, end: 16 },
    { kind: "jailbreak", start: 13, end: 16 },
    { kind: "secrecy", start: 0, end: 9 },
  ];
  expect(read("Rain. Rain. Rain.", hints).map((each) => each.features.length)).toEqual([6, 4, 7]);
});
