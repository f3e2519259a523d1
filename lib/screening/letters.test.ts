import { expect, test } from "vitest";
import { plainLetters } from "./letters";

test.each([
  ["capitals", "Acme-1", "acme-1"],
  ["accents", "Crème Brûlée", "creme brulee"],
  ["Cyrillic twins", "раураl", "paypal"],
  ["capital twins", "РΑΥ", "pay"],
  ["small capitals", "ᴘᴀʏ", "pay"],
  ["full-width and bold letters", "ｐ𝐚ｙ", "pay"],
  ["boxed letters", "🅐🅩🅰🆉🇦🇿", "azazaz"],
  ["ligatures", "Æßœﬁ", "aessoefi"],
  ["a stroke through a letter", "łø", "lo"],
  ["half-width kana", "ｶ", "カ"],
  ["kana and Hangul, which keep their marks", "が한", "が한"],
  ["letters that pass for none", "Жש", "жש"],
  ["the signs beside the boxed alphabets", "\u{1f18a}\u{1f1e5}", "\u{1f18a}\u{1f1e5}"],
])("reads %s", (_, text, plain) => expect(plainLetters(text)).toBe(plain));
