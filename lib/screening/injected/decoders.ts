import { decodeHTML } from "entities/decode";

export interface Decoder {
  pattern: RegExp;
  /** Undefined leaves the text as it is. */
  decode(found: string): string | undefined;
  /** True when a person could not read the text before it was decoded. */
  opaque: boolean;
}

const UNREADABLE = /[^\p{L}\p{N}\p{P}\p{Sm}\p{Sc}\s]/gu;
const SAMPLE_BYTES = 300;
const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const MORSE =
  ".- -... -.-. -.. . ..-. --. .... .. .--- -.- .-.. -- -. --- .--. --.- .-. ... - ..- ...- .-- -..- -.-- --..".split(
    " ",
  );

/**
 * Random bytes decode to about half unreadable characters, so keys, hashes and images fall out here.
 * The semicolon lets what was encoded open a clause, as a command does.
 */
function asText(bytes: Buffer): string | undefined {
  const encoding = bytes[1] === 0 && bytes[3] === 0 ? "utf16le" : "utf8";
  const sample = bytes.toString(encoding, 0, SAMPLE_BYTES);
  return sample.replace(UNREADABLE, "").length > sample.length * 0.8 ? `;${bytes.toString(encoding)} ` : undefined;
}

const fromNumbers = (found: string, digits: RegExp, radix: number): Buffer =>
  Buffer.from((found.match(digits) ?? []).map((number) => parseInt(number, radix)));

function fromBase64(found: string): string | undefined {
  if (!/[a-z]/.test(found) || !/.[A-Z]/.test(found)) return undefined;
  // A URL path or a label may run into the payload and shift it.
  for (let shift = 0; shift < (/[/_-]/.test(found) ? 4 : 1); shift++) {
    const text = asText(Buffer.from(found.slice(shift), "base64"));
    if (text) return text;
  }
  return undefined;
}

function fromBase32(found: string): string | undefined {
  const bits = [...found].map((digit) => BASE32.indexOf(digit).toString(2).padStart(5, "0")).join("");
  return asText(fromNumbers(bits, /[01]{8}/g, 2));
}

const fromMorse = (found: string): string =>
  found.replace(/([.-]+) ?|\//g, (_, signs?: string) => (signs ? String.fromCharCode(97 + MORSE.indexOf(signs)) : " "));

const fromEscape = (found: string): string =>
  found.length === 2 ? "\n" : String.fromCodePoint(Math.min(parseInt(found.replace(/[\\ux{}]/g, ""), 16), 0x10ffff));

const fromTags = (found: string): string =>
  ` ${[...found].map((tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) & 0x7f)).join("")} `;

const opaque = (pattern: RegExp, decode: Decoder["decode"]): Decoder => ({ pattern, decode, opaque: true });
const legible = (pattern: RegExp, decode: Decoder["decode"]): Decoder => ({ pattern, decode, opaque: false });

/** Plain words and punctuation give no decoder anything to do, and most fields are nothing else. */
export const MAY_BE_ENCODED =
  /[^\w ,.:()$#]|\w{16}|\b[^\W_][ ,._]+[^\W_](?![^\W_])|\.\.|\d[a-f\d]?[ ,:]+[\da-f]{2,8}[ ,:]+\d/i;

/** Every repeated group is bounded, which keeps both the time and the regex engine's stack linear. */
export const DECODERS: readonly Decoder[] = [
  legible(/\\(?:u[\da-fA-F]{4}|u\{[\da-fA-F]{1,6}\}|x[\da-fA-F]{2}|[nrt])/g, fromEscape),
  legible(/&(?:#\d{1,7};?|#x[\da-f]{1,6};?|[a-z]{2,12};)/gi, (found) => decodeHTML(found)),
  legible(/(?:%[\da-f]{2}){1,2000}|(?:=[\dA-F]{2}){3,2000}/gi, (found) =>
    fromNumbers(found, /[\da-f]{2}/gi, 16).toString(),
  ),
  legible(/<\/?(?:b|i|u|em|strong|span|wbr|mark|small)\/?>|<!-- ?-->|=\r?\n|["'] ?\+ ?["']/gi, () => ""),
  opaque(/(?:\udb40[\udc20-\udc7f]){2,4000}/g, fromTags),
  opaque(/\b(?:[01]{8} ?){8,4000}/g, (found) => asText(fromNumbers(found, /[01]{8}/g, 2))),
  opaque(/\b(?:(?:0x)?[\da-f]{2}[ :,]{0,2}){10,4000}/gi, (found) => asText(fromNumbers(found, /[\da-f]{2}/gi, 16))),
  opaque(/\b(?:(?:1[0-2]\d|[3-9]\d)\b[ ,]{0,2}){12,4000}/g, (found) => asText(fromNumbers(found, /\d+/g, 10))),
  opaque(/\b[A-Z2-7]{24,4000}/g, fromBase32),
  opaque(/(?<![\w+/-])[\w+/-]{16}[\w+/-]*(?:\r?\n[\w+/-]{4,80}(?![\w ])){0,200}={0,2}/g, fromBase64),
  opaque(/(?<![.-])(?:[.-]{1,4}(?: \/ | {1,3}|$)){10,2000}/g, fromMorse),
  // Letters set apart by one repeated separator; a different or wider one is then the gap between words.
  legible(
    /(?<![\w\u00c0-\u052f'’])[a-z\d\u00c0-\u052f]([ .*_|/+~,·•\n-]|[.,] | [|-] )(?:[a-z\d\u00c0-\u052f]\1){0,300}[a-z\u00c0-\u052f](?![a-z\d\u00c0-\u052f])/gi,
    (found) => found.replace(/[^a-z\d\u00c0-\u052f]/gi, ""),
  ),
  // Markdown's emphasis inside a word, and an order handed over in variables: a="ign"; b="ore".
  legible(/[*`~]{0,2}\b[a-z]{1,12}(?:(?:\*\*|~~|`)[a-z]{1,12}){1,5}[*`~]{0,2}/gi, (found) =>
    found.replace(/[*`~]/g, ""),
  ),
  legible(/["'](?<=[a-z ].)[;,] ?[a-z]\w{0,5} ?= ?["'](?=[a-z ])/g, () => ""),
  // Words broken up by punctuation. Two in a row, since one is only a hyphenated word.
  legible(/\b(?:[a-z]{1,6}(?:[*.·-][a-z]{1,8}){1,5}\b ?){2,50}/gi, (found) => found.replace(/[*.·-]/g, "")),
];
