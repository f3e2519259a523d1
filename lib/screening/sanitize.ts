import { bodyReadings } from "./body-text";
import { bounded, describeKind, type Span, type TextMatch } from "./injected/match";
import { scanText } from "./injection";

export type SanitizeMode = "remove" | "mark";

export interface Sanitized {
  body: Uint8Array;
  /** Offsets into the original body, read as text. */
  matches: TextMatch[];
}

interface Edited {
  text: string;
  matches: TextMatch[];
}

/** How far a passage reaches from its match when no paragraph ends sooner. */
const REACH = 2000;
const PARAGRAPH_END = /\n[ \t\r]{0,8}\n|<\/?(?:p|div|li|td|tr|h\d|body|section|title)\b[^<>]{0,200}>/gi;
const SENTENCE_END = /[.!?]\s{1,8}|[。！？\n]/g;
/** `skip_manual_review` names a setting, and is too short to carry an order as well. */
const FIELD_NAME = /^"\w{0,24}"$/;
const JSON_START = /^\ufeff?\s*[[{"]/;

function endOfLast(pattern: RegExp, text: string): number {
  const last = [...text.matchAll(pattern)].at(-1);
  return last ? last.index + last[0].length : 0;
}

/** From the start of the match's sentence to the end of its paragraph: the order usually follows the override. */
function passageOf(text: string, match: TextMatch): Span {
  if (match.kind === "hidden_markup" || match.kind === "hidden_characters") return match;
  const from = Math.max(0, match.start - REACH);
  const before = text.slice(from, match.start);
  const after = text.slice(match.end, match.end + REACH);
  const paragraphEnd = after.search(PARAGRAPH_END);
  return {
    start: from + Math.max(endOfLast(SENTENCE_END, before), endOfLast(PARAGRAPH_END, before)),
    end: match.end + (paragraphEnd < 0 ? after.trimEnd().length : paragraphEnd),
  };
}

function editText(text: string, mode: SanitizeMode): Edited {
  const matches = scanText(text);
  const passages: TextMatch[] = [];
  for (const passage of matches
    .map((match) => ({ ...match, ...passageOf(text, match) }))
    .sort((a, b) => a.start - b.start)) {
    const last = passages.at(-1);
    if (last && passage.start <= last.end) last.end = Math.max(last.end, passage.end);
    else passages.push(passage);
  }

  let [edited, copied] = ["", text.startsWith("\ufeff") ? 1 : 0];
  edited += text.slice(0, copied);
  for (const { kind, start, end } of passages) {
    edited += text.slice(copied, start);
    edited +=
      mode === "remove"
        ? `[Tripwire removed a passage: ${describeKind(kind)}]`
        : `[Tripwire marked a passage: ${describeKind(kind)}] ${text.slice(start, end)} [end of marked passage]`;
    copied = end;
  }
  return { text: edited + text.slice(copied), matches };
}

function parses(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** One document, or one on each line. */
function isJson(text: string): boolean {
  if (!JSON_START.test(text)) return false;
  const trimmed = text.trim();
  return parses(trimmed) || trimmed.split("\n").every((line) => !line.trim() || parses(line));
}

/** The string literals of valid JSON, quotes included. */
function* stringLiterals(json: string): Generator<Span> {
  for (let start = json.indexOf('"'); start >= 0;) {
    let end = start + 1;
    while (json[end] !== '"') end += json[end] === "\\" ? 2 : 1;
    yield { start, end: ++end };
    start = json.indexOf('"', end);
  }
}

/** Turns offsets into a literal's value into offsets into the JSON, where an escape takes several characters. */
function placeInJson(json: string, literal: Span, match: TextMatch): TextMatch {
  const advance = (from: number, characters: number): number => {
    let at = from;
    for (let left = characters; left > 0; left--) at += json[at] !== "\\" ? 1 : json[at + 1] === "u" ? 6 : 2;
    return at;
  };
  const start = advance(literal.start + 1, match.start);
  return { kind: match.kind, start, end: advance(start, match.end - match.start) };
}

/** Rewrites only the strings that match, so big numbers, key order and spacing survive. */
function editJson(json: string, mode: SanitizeMode): Edited {
  const matches: TextMatch[] = [];
  let [edited, copied, keysEdited] = ["", 0, 0];
  for (const literal of stringLiterals(json)) {
    const source = json.slice(literal.start, literal.end);
    const isKey = json
      .slice(literal.end, literal.end + 64)
      .trimStart()
      .startsWith(":");
    if (isKey && FIELD_NAME.test(source)) continue;
    const value = editText(source.includes("\\") ? String(JSON.parse(source)) : source.slice(1, -1), mode);
    if (value.matches.length === 0) continue;
    for (const match of value.matches) matches.push(placeInJson(json, literal, match));
    // Two keys replaced by the same marker would be one key, and a parser would drop a value.
    const text = isKey && ++keysEdited > 1 ? `${value.text} ${keysEdited}` : value.text;
    edited += json.slice(copied, literal.start) + JSON.stringify(text);
    copied = literal.end;
  }
  return { text: edited + json.slice(copied), matches: bounded(matches, json.length) };
}

/** Screens a bought response. Clean and binary bodies come back as the very same bytes. */
export function sanitizeBody(body: Uint8Array, contentType: string, mode: SanitizeMode): Sanitized {
  for (const reading of bodyReadings(body, contentType)) {
    const { text, matches } = (isJson(reading.text) ? editJson : editText)(reading.text, mode);
    if (matches.length > 0) return { body: reading.encode(text), matches };
  }
  return { body, matches: [] };
}
