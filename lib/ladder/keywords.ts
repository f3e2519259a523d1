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
