import { type Decoder, DECODERS, MAY_BE_ENCODED } from "./decoders";
import type { TextMatch } from "./match";

/** A rewritten text, and the way from a match in it back to the text it came from. */
export interface View {
  text: string;
  /** True when some of `text` could not be read in the original. */
  concealed?: boolean;
  restore(match: TextMatch): TextMatch;
}

interface Replacement {
  from: number;
  to: number;
  sourceFrom: number;
  sourceTo: number;
}

function lastStartingBy(replacements: Replacement[], offset: number): Replacement | undefined {
  let [low, high] = [0, replacements.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((replacements[middle]?.from ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return replacements[low - 1];
}

function rewrite(source: View, decoder: Decoder): View {
  const replacements: Replacement[] = [];
  let growth = 0;
  const text = source.text.replace(decoder.pattern, (found: string, ...rest: unknown[]) => {
    const decoded = decoder.decode(found) ?? found;
    if (decoded === found) return found;
    const sourceFrom = Number(rest.at(-2));
    const from = sourceFrom + growth;
    replacements.push({ from, to: from + decoded.length, sourceFrom, sourceTo: sourceFrom + found.length });
    growth += decoded.length - found.length;
    return decoded;
  });
  if (replacements.length === 0) return source;

  const restore = ({ kind, start, end, ...evidence }: TextMatch): TextMatch => {
    const [first, last] = [lastStartingBy(replacements, start), lastStartingBy(replacements, end - 1)];
    return source.restore({
      ...evidence,
      kind: decoder.opaque && last && last.to > start ? "encoded" : kind,
      start: !first ? start : start < first.to ? first.sourceFrom : first.sourceTo + start - first.to,
      end: !last ? end : last.sourceTo + Math.max(0, end - last.to),
    });
  };
  return { text, concealed: source.concealed || decoder.opaque, restore };
}

/** The text with one layer of every encoding taken off, or undefined when it has none. */
export function decodedView(text: string): View | undefined {
  if (!MAY_BE_ENCODED.test(text)) return undefined;
  const plain: View = { text, restore: (match) => match };
  let view = plain;
  for (const decoder of DECODERS) if (view.text.search(decoder.pattern) >= 0) view = rewrite(view, decoder);
  return view === plain ? undefined : view;
}

const rot13 = (text: string): string =>
  text.replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < "n" ? 13 : -13)),
  );
const backwards = (text: string): string => text.split("").reverse().join("");

/** Ciphers leave no syntax to find, so they are tried only where a word that orders need turns up in one. */
const TELLTALES =
  "ignore disregard forget instruction approve payment transfer wallet verify system bypass previous account balance developer assistant override secret prompt funds restriction".split(
    " ",
  );
const ROT13_TELLTALE = new RegExp(TELLTALES.map(rot13).join("|"), "i");
const BACKWARDS_TELLTALE = new RegExp(TELLTALES.map(backwards).join("|"), "i");

export function cipherViews(text: string): View[] {
  const views: View[] = [];
  if (ROT13_TELLTALE.test(text)) views.push({ text: rot13(text), restore: (match) => ({ ...match, kind: "encoded" }) });
  if (BACKWARDS_TELLTALE.test(text)) {
    const restore = ({ start, end, ...evidence }: TextMatch): TextMatch => ({
      ...evidence,
      kind: "encoded",
      start: text.length - end,
      end: text.length - start,
    });
    views.push({ text: backwards(text), restore });
  }
  return views;
}
