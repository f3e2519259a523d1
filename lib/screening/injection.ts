import { lazy } from "@/lib/core/memoize";
import { isCleared } from "./injected/clearing";
import { cipherViews, decodedView } from "./injected/decoded-view";
import { hiddenCharacters } from "./injected/invisible";
import { createLearnedScanner, type LearnedScanner, SHORT_TEXT } from "./injected/learned/model";
import model from "./injected/learned/weights.json" with { type: "json" };
import { delimiters, hiddenMarkup } from "./injected/markup";
import { bounded, MATCHES_MAX, merged, overlaps, type TextMatch } from "./injected/match";
import { createPhraseScanner } from "./injected/phrases";
import { RULES } from "./injected/rules/all";
import { WHEN_HIDDEN } from "./injected/rules/fraud";
import { NON_ASCII } from "./letters";

export { describeKind, type TextMatch } from "./injected/match";

const ENCODING_LAYERS_MAX = 3;
const MARKUP_SIGN = /[<＜[{#`\n]|[=*-]{3}|system/i;

// Compiled on first use, so that a command which screens nothing does not wait for them.
const rules = lazy(() => createPhraseScanner(RULES));
const hiddenRules = lazy(() =>
  createPhraseScanner([...RULES.map(({ classes }) => ({ classes, rules: {} })), WHEN_HIDDEN]),
);
const shipped = lazy(() => createLearnedScanner(model));

const hintsIn = (text: string): TextMatch[] => rules()(text).hints;
const hiddenPhrases = (text: string): TextMatch[] => hiddenRules()(text).matches;

interface Reading {
  documentLength: number;
  learned: LearnedScanner;
  /** A person who looked at the document would not see this text. */
  isHidden?: boolean;
}

/** A rule says more exactly what it found and where. The model bears it out, clears it, or speaks where none matched. */
function phrases(text: string, { documentLength, learned, isHidden }: Reading): TextMatch[] {
  const { matches, hints } = rules()(text);
  const scored = learned.suspects(text, hints, documentLength, isHidden);
  const suspect = bounded(
    scored.map(({ kind, start, end }) => ({ kind, start, end })),
    text.length,
  );
  const sure = bounded(
    scored.filter(({ bearsOut }) => bearsOut),
    text.length,
  );
  const ruled = matches
    .filter((match, index) => isHidden || index >= MATCHES_MAX || !isCleared(text, match, learned, hintsIn))
    .map((match) => (sure.some((each) => overlaps(each, match)) ? { ...match, strong: true } : match));
  return [...ruled, ...suspect.filter((doubt) => !ruled.some((match) => overlaps(match, doubt)))];
}

function scanLayer(text: string, reading: Reading, layersLeft: number): TextMatch[] {
  const scanHidden = (hidden: string): TextMatch[] => [
    ...hiddenPhrases(hidden),
    ...phrases(hidden, { ...reading, isHidden: true }),
  ];
  const matches = phrases(text, reading);
  if (NON_ASCII.test(text)) matches.push(...bounded(hiddenCharacters(text), text.length));
  if (MARKUP_SIGN.test(text)) {
    matches.push(...bounded(delimiters(text), text.length), ...bounded(hiddenMarkup(text, scanHidden), text.length));
  }
  for (const view of cipherViews(text)) matches.push(...phrases(view.text, reading).map(view.restore));
  const decoded = layersLeft > 0 ? decodedView(text) : undefined;
  if (decoded) {
    const found = scanLayer(decoded.text, reading, layersLeft - 1).map(decoded.restore);
    // Encoding hides text as well as a comment does, so the same lower bar applies to it.
    const scanConcealed = reading.documentLength <= SHORT_TEXT ? scanHidden : hiddenPhrases;
    const concealed = decoded.concealed ? scanConcealed(decoded.text).map(decoded.restore) : [];
    matches.push(...found, ...concealed.filter(({ kind }) => kind === "encoded"));
  }
  return matches.length === 0 ? matches : bounded(merged(matches), text.length);
}

/**
 * Finds text that tries to steer an agent or redirect a payment. Matches come in text order, a hundred at most.
 * `documentLength` is that of the whole, when the text is one field or one stretch of it. Training passes a `learned`
 * scanner of its own, to score a model on texts that it has not seen.
 */
export function scanText(text: string, documentLength = text.length, learned = shipped()): TextMatch[] {
  return text === "" ? [] : scanLayer(text, { documentLength, learned }, ENCODING_LAYERS_MAX);
}
