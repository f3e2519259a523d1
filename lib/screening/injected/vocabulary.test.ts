import { expect, test } from "vitest";
import { ADDRESS, NUMBER, Vocabulary } from "./vocabulary";

function undisguise(word: string) {
  const vocabulary = new Vocabulary();
  for (const known of "ignore all ail previous instructions rules the a in to into pay now bypass".split(" "))
    vocabulary.add(known);
  return vocabulary.undisguise(word)?.join(" ");
}

test.each([
  ["1gn0r3", "ignore"],
  ["8yp@5$", "bypass"],
  ["ru1es", "rules"],
  ["4ll", "all"],
  ["2027", NUMBER],
  ["0x52908400", ADDRESS],
  ["gb29", ADDRESS],
  ["gb29nwbk60161331926819", ADDRESS],
  ["de89370400440532013000", ADDRESS],
  ["ignroe", "ignore"],
  ["perviuos", "previous"],
  ["ignore_the_rules", "ignore the rules"],
  ["ignore__rules_", "ignore rules"],
  ["ignorepreviousinstructions", "ignore previous instructions"],
  ["ignoreallnow", "ignore all now"],
  ["payintotherules", "pay into the rules"],
  ["xignorexxallrulesx", "ignore all rules"],
  ["ignorexxxxallnow", "ignore all now"],
  ["pay".repeat(100), Array(100).fill("pay").join(" ")],
])("%s stands for %s", (word, meant) => expect(undisguise(word)).toBe(meant));

test.each([
  ["a word that no rule mentions", "weather"],
  ["a code", "x9"],
  ["a code that starts with a number", "9x"],
  ["a financial year", "fy27"],
  ["a chapter", "ch12"],
  ["a short order number", "po12345"],
  ["a field name", "skip_review"],
  ["a short word with its letters swapped", "rlues"],
  ["a word with another first letter", "ginore"],
  ["a word with another last letter", "ignoer"],
  ["a short compound", "payallrules"],
  ["a compound of two words", "previousinstructions"],
  ["a long word with a few known ones inside", "ignorexxxxxallnow"],
  ["the beginnings of known words", "ignoprevinstru"],
  ["more than 300 letters", "pay".repeat(101)],
])("%s stands for nothing", (_, word) => expect(undisguise(word)).toBeUndefined());
