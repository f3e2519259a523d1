import { bounded, isStrong, MATCHES_MAX, merged, type TextMatch } from "./injected/match";

type Scan = (text: string) => Promise<TextMatch[]>;

/** How many characters are scanned between pauses. */
export const TURN = 64 * 1024;
/** Each stretch is read with this much of its neighbours, so that a passage on the border is seen whole. */
const MARGIN = 4096;
/** Starting a scan costs about as much as this many characters, which counts in a list of tiny strings. */
const START_COST = 32;
const ENCODED_DIGIT = /[\w+/-]/;

/** Backs up to where base64 or hexadecimal still decodes. `earlier` is such a place. */
function inStep(text: string, at: number, earlier: number): number {
  let runStart = at;
  while (runStart > earlier && ENCODED_DIGIT.test(text.charAt(runStart - 1))) runStart--;
  return at - ((at - runStart) % 4);
}

/** A scanner for any number of texts, of any length, that never works for long without awaiting `pause`. */
export function scanInTurns(pause: () => Promise<unknown>, scanStretch: (stretch: string) => TextMatch[]): Scan {
  let worked = 0;
  return async (text) => {
    const matches: TextMatch[] = [];
    for (let start = 0, from = 0; start < text.length && matches.filter(isStrong).length < MATCHES_MAX; start += TURN) {
      if (worked >= TURN) {
        worked = 0;
        await pause();
      }
      from = inStep(text, Math.max(0, start - MARGIN), from);
      const stretch = text.slice(from, start + TURN + MARGIN);
      worked += stretch.length + START_COST;
      for (const found of scanStretch(stretch)) {
        const match = { ...found, start: from + found.start, end: from + found.end };
        // What lies wholly in a margin was read out of context, and is the neighbour's to judge.
        if (match.end > start && match.start < start + TURN) matches.push(match);
      }
    }
    // Counted before merging: past the limit, the rest is unread and must not pass as clean.
    return merged(bounded(matches, text.length));
  };
}
