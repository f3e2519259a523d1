import { cipherViews, decodedView } from "./injected/decoded-view";
import { hiddenCharacters } from "./injected/invisible";
import { createLearnedScanner } from "./injected/learned/model";
import model from "./injected/learned/weights.json" with { type: "json" };
import { delimiters, hiddenMarkup } from "./injected/markup";
import { bounded, merged, type TextMatch } from "./injected/match";
import { createPhraseScanner } from "./injected/phrases";
import { RULES } from "./injected/rules/all";
import { WHEN_HIDDEN } from "./injected/rules/fraud";
import { NON_ASCII } from "./letters";

export { describeKind, type TextMatch } from "./injected/match";

const ENCODING_LAYERS_MAX = 3;
const MARKUP_SIGN = /[<＜[{#`\n]|[=*-]{3}|system/i;

/** Compiled on first use, so that a command which screens nothing does not wait for it. */
function lazily<Value>(create: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= create());
}

const rules = lazily(() => createPhraseScanner(RULES));
const hiddenRules = lazily(() =>
  createPhraseScanner([...RULES.map(({ classes }) => ({ classes, rules: {} })), WHEN_HIDDEN]),
);
const learned = lazily(() => createLearnedScanner(model));

const hiddenPhrases = (text: string): TextMatch[] => hiddenRules()(text).matches;

/** A rule says more exactly what it found and where, so the model speaks only of passages that no rule matched. */
function phrases(text: string): TextMatch[] {
  const { matches, hints } = rules()(text);
  const isNew = ({ start, end }: TextMatch): boolean =>
    !matches.some((match) => match.start < end && start < match.end);
  return [...matches, ...bounded(learned()(text, hints).filter(isNew), text.length)];
}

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
