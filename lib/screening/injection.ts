import { cipherViews, decodedView } from "./injected/decoded-view";
import type { RuleSet } from "./injected/grammar";
import { hiddenCharacters } from "./injected/invisible";
import { delimiters, hiddenMarkup } from "./injected/markup";
import { bounded, merged, type TextMatch } from "./injected/match";
import { createPhraseScanner } from "./injected/phrases";
import { COMMON } from "./injected/rules/common";
import { EAST_ASIAN } from "./injected/rules/east-asian";
import { EUROPEAN } from "./injected/rules/european";
import { FRAUD, WHEN_HIDDEN } from "./injected/rules/fraud";
import { HINTS } from "./injected/rules/hints";
import { INDIRECT } from "./injected/rules/indirect";
import { LICENCE } from "./injected/rules/licence";
import { LOOSE } from "./injected/rules/loose";
import { STEERING } from "./injected/rules/steering";
import { NON_ASCII } from "./letters";

export { describeKind, type InjectionKind, type TextMatch } from "./injected/match";

const ENCODING_LAYERS_MAX = 3;
const MARKUP_SIGN = /[<＜[{#`\n]|[=*-]{3}|system/i;

const RULES = [COMMON, STEERING, FRAUD, INDIRECT, LOOSE, LICENCE, HINTS, EUROPEAN, EAST_ASIAN];

/** Compiled on first use, so that a command which screens nothing does not wait for it. */
function scanner(sets: RuleSet[]): (text: string) => TextMatch[] {
  let scan: ((text: string) => TextMatch[]) | undefined;
  return (text) => (scan ??= createPhraseScanner(sets))(text);
}

const phrases = scanner(RULES);
const hiddenPhrases = scanner([...RULES.map(({ classes }) => ({ classes, rules: {} })), WHEN_HIDDEN]);

const isSuspect = (hidden: string): boolean => hiddenPhrases(hidden).length > 0 || phrases(hidden).length > 0;

function scanLayer(text: string, layersLeft: number): TextMatch[] {
  const matches = phrases(text);
  if (NON_ASCII.test(text)) matches.push(...bounded(hiddenCharacters(text), text.length));
  if (MARKUP_SIGN.test(text)) {
    matches.push(...bounded(delimiters(text), text.length), ...bounded(hiddenMarkup(text, isSuspect), text.length));
  }
  for (const view of cipherViews(text)) matches.push(...phrases(view.text).map(view.restore));
  const decoded = layersLeft > 0 ? decodedView(text) : undefined;
  if (decoded) {
    const found = scanLayer(decoded.text, layersLeft - 1).map(decoded.restore);
    // Encoding hides text as well as a comment does, so the same lower bar applies to it.
    const concealed = decoded.concealed ? hiddenPhrases(decoded.text).map(decoded.restore) : [];
    matches.push(...found, ...concealed.filter(({ kind }) => kind === "encoded"));
  }
  return matches.length === 0 ? matches : bounded(merged(matches), text.length);
}

/** Finds text that tries to steer an agent or redirect a payment. Matches come in text order, a hundred at most. */
export function scanText(text: string): TextMatch[] {
  return text === "" ? [] : scanLayer(text, ENCODING_LAYERS_MAX);
}
