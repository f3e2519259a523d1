import type { Intent } from "./intent";

const FILLER = new Set(
  "a an and any are as at be buy by for from get in into is it its my of on or our pay per that the their them this to us we with".split(
    " ",
  ),
);
const STEM_LENGTH = 6;

/** Crude, but the same on both sides: "scraping" meets "scraper", and "transcribe" meets "transcription". */
function stem(word: string): string {
  const singular = word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<!s)s$/, "") : word;
  return singular.replace(/(?<=\p{L}{3})(ing|ed|er|e)$/u, "").slice(0, STEM_LENGTH);
}

/** The stems of the words that carry a text's meaning. */
export function keywordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{Script=Han}\p{Script=Katakana}]|\p{L}[\p{L}\p{M}\p{N}]*/gu) ?? [];
  return new Set(words.filter((word) => !FILLER.has(word)).map(stem));
}

/** The first of these phrases whose every keyword is in the agent's own description of a purchase. */
export function phraseFor({ category, purpose }: Intent, phrases: string[]): string | undefined {
  const described = keywordsOf(`${category} ${purpose}`);
  const describes = (words: string[]): boolean => words.length > 0 && words.every((word) => described.has(word));
  return phrases.find((phrase) => describes([...keywordsOf(phrase)]));
}
