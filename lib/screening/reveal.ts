import { invisibleRuns, isConcealing } from "./injected/invisible";
import type { InjectionKind, TextMatch } from "./injected/match";

export interface RevealSegment {
  /** Safe to draw: it holds nothing that could hide or reorder its neighbours. */
  text: string;
  /** The kinds of match that cover this segment; empty for ordinary text. */
  kinds: InjectionKind[];
  /** True when `text` stands in for characters that draw nothing. */
  hidden: boolean;
}

const TAG_BASE = 0xe0000;
const TAG_TEXT_OR_OTHER = /([\u{e0020}-\u{e007e}]+)|./gsu;
/** Joiners, emoji selectors, soft hyphens and direction marks, which shape the text beside them and no more. */
const SHAPING = /^(?:\u200c|\u200d|\ufe0e|\ufe0f|[\u00ad\u200e\u200f]){1,2}$/;

const codeOf = (character: string): number => character.codePointAt(0) ?? 0;

function spelledOut(run: string): string {
  return run.replace(TAG_TEXT_OR_OTHER, (character, tags?: string) =>
    tags
      ? `⟨hidden: ${[...tags].map((tag) => String.fromCharCode(codeOf(tag) - TAG_BASE)).join("")}⟩`
      : `⟨U+${codeOf(character).toString(16).toUpperCase().padStart(4, "0")}⟩`,
  );
}

/** Cuts text into segments for a page to draw in order, highlighting those with `kinds`. */
export function revealSegments(text: string, matches: readonly TextMatch[]): RevealSegment[] {
  const hiddenEnds = new Map<number, number>();
  for (const { 0: run, index } of invisibleRuns(text)) {
    if (!SHAPING.test(run) || isConcealing(text, index, run)) hiddenEnds.set(index, index + run.length);
  }
  const edges = [text.length, ...[...hiddenEnds].flat(), ...matches.flatMap(({ start, end }) => [start, end])];

  const segments: RevealSegment[] = [];
  let [from, hiddenUntil] = [0, 0];
  for (const to of edges.sort((a, b) => a - b)) {
    if (to <= from || to > text.length) continue;
    hiddenUntil = hiddenEnds.get(from) ?? hiddenUntil;
    const hidden = from < hiddenUntil;
    const kinds = [...new Set(matches.filter(({ start, end }) => start < to && end > from).map(({ kind }) => kind))];
    segments.push({ text: hidden ? spelledOut(text.slice(from, to)) : text.slice(from, to), kinds, hidden });
    from = to;
  }
  return segments;
}
