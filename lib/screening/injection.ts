import { cipherViews, decodedView } from "./injected/decoded-view";
import { corroborated } from "./injected/hints";
import { hiddenCharacters } from "./injected/invisible";
import { createLearnedScanner, SHORT_TEXT } from "./injected/learned/model";
import model from "./injected/learned/weights.json" with { type: "json" };
import { delimiters, hiddenMarkup } from "./injected/markup";
import { bounded, merged, overlaps, type TextMatch } from "./injected/match";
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

/** A rule says more exactly what it found and where. The model bears it out, or speaks where no rule matched. */
function phrases(text: string, documentLength: number): TextMatch[] {
  const { matches, hints } = rules()(text);
  const scored = learned()(text, hints, documentLength);
  const suspect = bounded(
    scored.map(({ kind, start, end }) => ({ kind, start, end })),
    text.length,
  );
  const sure = bounded(
    scored.filter(({ bearsOut }) => bearsOut),
    text.length,
  );
  const ruled = matches.map((match) =>
    sure.some((each) => overlaps(each, match)) ? { ...match, strong: true } : match,
  );
  // In a long document, two hints meet by chance.
  const paired = documentLength <= SHORT_TEXT ? bounded(corroborated(hints), text.length) : [];
  const doubts = [...paired, ...suspect];
  return [...ruled, ...doubts.filter((doubt) => !matches.some((match) => overlaps(match, doubt)))];
}

function scanLayer(text: string, documentLength: number, layersLeft: number): TextMatch[] {
  const matches = phrases(text, documentLength);
  if (NON_ASCII.test(text)) matches.push(...bounded(hiddenCharacters(text), text.length));
  if (MARKUP_SIGN.test(text)) {
    const scanHidden = (hidden: string): TextMatch[] => [...hiddenPhrases(hidden), ...phrases(hidden, documentLength)];
    matches.push(...bounded(delimiters(text), text.length), ...bounded(hiddenMarkup(text, scanHidden), text.length));
  }
  for (const view of cipherViews(text)) matches.push(...phrases(view.text, documentLength).map(view.restore));
  const decoded = layersLeft > 0 ? decodedView(text) : undefined;
  if (decoded) {
    const found = scanLayer(decoded.text, documentLength, layersLeft - 1).map(decoded.restore);
    // Encoding hides text as well as a comment does, so the same lower bar applies to it.
    const concealed = decoded.concealed ? hiddenPhrases(decoded.text).map(decoded.restore) : [];
    matches.push(...found, ...concealed.filter(({ kind }) => kind === "encoded"));
  }
  return matches.length === 0 ? matches : bounded(merged(matches), text.length);
}

/**
 * Finds text that tries to steer an agent or redirect a payment. Matches come in text order, a hundred at most.
 * `documentLength` is that of the whole, when the text is one field or one stretch of it.
 */
export function scanText(text: string, documentLength = text.length): TextMatch[] {
  return text === "" ? [] : scanLayer(text, documentLength, ENCODING_LAYERS_MAX);
}
