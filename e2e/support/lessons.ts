/** A valid lesson about Bash commands, with any fields replaced. */
export function aLesson(fields: Record<string, unknown> = {}) {
  const lesson = "Fetch first, then push without force.";
  return { id: "no-force", tool: "^Bash$", pattern: "--force", severity: "block" as const, lesson, ...fields };
}

/** Exponential on a run of "a" that does not end the text. */
/** The lookahead keeps it from RE2. */
export const RUNAWAY_PATTERN = "(a+)+(?!.)";
export const RUNAWAY_TEXT = `${"a".repeat(60)}!`;
