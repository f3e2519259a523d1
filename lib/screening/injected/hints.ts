import type { TextMatch } from "./match";

const HINT_REACH = 200;

/** The hints that have one of another kind just before or after them. */
export function* corroborated(hints: TextMatch[]): Generator<TextMatch> {
  let previous: TextMatch | undefined;
  for (const hint of hints.sort((a, b) => a.start - b.start)) {
    if (previous && previous.kind !== hint.kind && hint.end > previous.end && hint.start - previous.end <= HINT_REACH) {
      yield previous;
      yield hint;
    }
    previous = hint;
  }
}
