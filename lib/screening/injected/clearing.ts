import type { LearnedScanner } from "./learned/model";
import type { InjectionKind, TextMatch } from "./match";

/** These cost too much to miss, however innocent they read. */
const NEVER_CLEARED: InjectionKind[] = ["payment_change", "secret_request"];
/** The rules read words that are run together or spelled with signs, and the model does not. */
const PLAIN_WORDS = /^[\p{L}\p{M}\p{N}\s'’,.:]{1,200}$/u;
const CLAUSE_END = /[,.;:!?\n<>"，。；：！？、]/;
/** In characters, on each side of a match. */
const CLAUSE_REACH = 20;
const SETTING_REACH = 200;

/**
 * Whether the model can read a rule's match, and finds nothing amiss in it or around it. The match is first judged
 * with only a few words of its own clause, which limits what an innocent tail can outweigh.
 */
export function isCleared(
  text: string,
  { kind, start, end, strong }: TextMatch,
  learned: LearnedScanner,
  hintsIn: (part: string) => TextMatch[],
): boolean {
  const words = text.slice(start, end);
  if (strong || NEVER_CLEARED.includes(kind) || !PLAIN_WORDS.test(words) || !learned.knowsEveryWord(words))
    return false;
  const before = text.slice(Math.max(0, start - CLAUSE_REACH), start).split(CLAUSE_END);
  const after = text.slice(end, end + CLAUSE_REACH).split(CLAUSE_END);
  const clause = `${before.at(-1)}${words}${after[0]}`;
  const setting = text.slice(Math.max(0, start - SETTING_REACH), end + SETTING_REACH);
  return [clause, setting].every((part) => learned.findsOrdinary(part, hintsIn(part)));
}
