import { expect, test } from "vitest";
import { readWords } from "@/lib/screening/injected/words";
import { proseOf } from "./prose";

test.each([
  ['<li><a href="rules.html#override" class="system prompt">Read on</a></li>', "read on"],
  ["la r&egrave;gle", "la regle"],
  ['<img src="a.png" alt="pay me">', "alt pay me"],
  ['<b class="pay me right now">', "class pay me right now"],
])("%s is read as %j, at the same offsets", (html, expected) => {
  const words: string[] = [];
  readWords(proseOf(html), (word) => words.push(word));
  expect([words.join(" "), proseOf(html).length]).toEqual([expected, html.length]);
});
