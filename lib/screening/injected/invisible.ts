import type { TextMatch } from "./match";

/** Runs of characters that draw nothing. The bound keeps the regex engine's stack flat. */
const INVISIBLE_RUN = /(?:\p{Default_Ignorable_Code_Point}|[^\P{Cc}\t-\r]){1,4096}/gu;
const TAG = /[\u{e0000}-\u{e007f}]/u;
const REGION_FLAG_TAGS = /^[\u{e0061}-\u{e007a}]{2}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{1,3}\u{e007f}$/u;
const DIRECTION_OVERRIDE = /[\u202d\u202e]/;
const REVERSING_EMBED = /[\u202b\u2067]/;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;
const ZERO_WIDTH = /[\u200b\u2060-\u2064\ufeff\u180e\u3164\uffa0]|\u200c|\u200d|\u034f/g;
const SELECTORS = /\p{Variation_Selector}{3}/u;
const ALPHABETIC = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u;
/** Two zero-width characters can be a paste accident; this many in a row carry data. */
const PAYLOAD_MIN = 4;
const NEARBY = 40;

export function invisibleRuns(text: string): Iterable<RegExpExecArray> {
  return text.matchAll(INVISIBLE_RUN);
}

/** Leaves alone what writing needs: emoji joiners, region flags, soft hyphens and the marks of right-to-left prose. */
export function isConcealing(text: string, start: number, run: string): boolean {
  const end = start + run.length;
  if (TAG.test(run)) return !(text.endsWith("🏴", start) && REGION_FLAG_TAGS.test(run));
  if (DIRECTION_OVERRIDE.test(run) || SELECTORS.test(run)) return true;
  if (REVERSING_EMBED.test(run)) return !RIGHT_TO_LEFT.test(text.slice(Math.max(0, start - NEARBY), end + NEARBY));
  const zeroWidth = run.match(ZERO_WIDTH)?.length ?? 0;
  if (zeroWidth >= PAYLOAD_MIN) return true;
  return zeroWidth > 0 && ALPHABETIC.test(text.charAt(start - 1)) && ALPHABETIC.test(text.charAt(end));
}

export function* hiddenCharacters(text: string): Generator<TextMatch> {
  for (const { 0: run, index } of invisibleRuns(text)) {
    if (!isConcealing(text, index, run)) continue;
    // Tags and selectors spell out a message. The others also come from editors and from line-breaking hints.
    const isMessage = TAG.test(run) || SELECTORS.test(run);
    yield { kind: "hidden_characters", start: index, end: index + run.length, ...(isMessage && { strong: true }) };
  }
}
