import { expect, test } from "vitest";
import { hash, mix, tokenOf, topicNumber } from "./tokens";
import type { Topic } from "./topics";

test.each<[string, Topic[]]>([
  ["drop", ["dismiss"]],
  ["dropped", []],
  ["ignor", ["dismiss"]],
  ["ignorieren", ["dismiss"]],
  ["llms", ["ai", "robot"]],
  ["negeer", ["dismiss"]],
  ["should", ["must", "condition"]],
  ["approvals", ["approve", "checks"]],
  ["weather", []],
  ["firmenpasswort", ["keys"]],
  ["1gn0re", ["dismiss"]],
])("%s belongs to %j", (word, topics) =>
  expect(new Set(tokenOf(word).topics)).toEqual(new Set(topics.map(topicNumber))),
);

test("words that share five letters share a stem, and stay different words", () => {
  expect(tokenOf("payments").stem).toBe(tokenOf("payme").whole);
  expect(tokenOf("payments").whole).not.toBe(tokenOf("payme").whole);
  expect(tokenOf("pay").stem).toBe(tokenOf("pay").whole);
  expect(tokenOf("paymo").stem).not.toBe(tokenOf("payme").stem);
});

test("numbers, codes and words of over thirty letters are all one figure", () => {
  expect([tokenOf("inv42"), tokenOf("a".repeat(31))]).toEqual([tokenOf("7"), tokenOf("7")]);
  expect(tokenOf("a".repeat(30))).not.toEqual(tokenOf("7"));
});

test("a feature fits the three bytes that the weight table gives it, and depends on order", () => {
  for (const word of ["", "a", "payment", "忽"]) expect(hash(word) >>> 24).toBe(0);
  expect(mix(1, 2)).not.toBe(mix(2, 1));
});
