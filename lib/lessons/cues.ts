import type { Lesson } from "./lesson";

/** Plain characters at the start of a pattern, less a last one that a quantifier makes optional. */
const OPENING = /^(?:\^|\\b)*([\w -]+)(?![?*{])/;

function topLevelChoices(pattern: string): string[] {
  const choices: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of pattern.matchAll(/\\[^]|\[(?:\\[^]|[^\]\\])*\]|[()|]/g)) {
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (token === "|" && depth === 0) {
      choices.push(pattern.slice(start, index));
      start = index + 1;
    }
  }
  return [...choices, pattern.slice(start)];
}

const known = new WeakMap<Lesson, readonly string[]>();

/** A match needs one of these. A choice with no plain opening gives the empty one, which every text holds. */
function cuesOf(lesson: Lesson): readonly string[] {
  const found = lesson.cues ?? known.get(lesson);
  if (found) return found;
  const cues = topLevelChoices(lesson.pattern).map((choice) => OPENING.exec(choice)?.[1]?.toLowerCase() ?? "");
  known.set(lesson, cues);
  return cues;
}

/**
 * False only when the pattern cannot match. Compiling a regular expression costs far more than running it, and most
 * calls lack a word that it needs.
 */
export function mayMatch(lesson: Lesson, lowerCaseText: string): boolean {
  return cuesOf(lesson).some((cue) => lowerCaseText.includes(cue));
}
