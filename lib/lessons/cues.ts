import type { Lesson } from "./lesson";

/** Plain characters at the start of a pattern, less a last one that a quantifier makes optional. */
const OPENING = /^(?:\^|\\b)*([\w -]+)(?![?*{])/;

function hasTopLevelChoice(pattern: string): boolean {
  let depth = 0;
  for (const token of pattern.match(/\\[^]|\[(?:\\[^]|[^\]\\])*\]|[()|]/g) ?? []) {
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (token === "|" && depth === 0) return true;
  }
  return false;
}

/**
 * False only when the pattern cannot match. Compiling a regular expression costs far more than running it, and most
 * calls lack a word that it needs.
 */
export function mayMatch(lesson: Lesson, lowerCaseText: string): boolean {
  if (lesson.cues) return lesson.cues.some((cue) => lowerCaseText.includes(cue));
  const { pattern } = lesson;
  const opening = OPENING.exec(pattern)?.[1];
  return opening === undefined || lowerCaseText.includes(opening.toLowerCase()) || hasTopLevelChoice(pattern);
}
