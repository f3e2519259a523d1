import { jsonOrUndefined } from "@/lib/core/json";
import { bodyReadings } from "./body-text";
import { describeKind, type InjectionKind, type Span, type TextMatch } from "./injected/match";
import { type Scan, scanInTurns } from "./scan-in-turns";

export type SanitizeMode = "remove" | "mark";

export interface Sanitized {
  body: Uint8Array;
  /** What was found. Empty when the body is untouched. */
  kinds: InjectionKind[];
}

interface Edited {
  text: string;
  kinds: InjectionKind[];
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

function editText(text: string, matches: TextMatch[], mode: SanitizeMode): string {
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
  return edited + text.slice(copied);
}

async function editPlain(text: string, mode: SanitizeMode, scan: Scan): Promise<Edited> {
  const matches = await scan(text);
  if (matches.length === 0) return { text, kinds: [] };
  return { text: editText(text, matches, mode), kinds: [...new Set(matches.map(({ kind }) => kind))] };
}

const parses = (text: string): boolean => jsonOrUndefined(text) !== undefined;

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

/** Rewrites only the strings that match, so big numbers, key order and spacing survive. */
async function editJson(json: string, mode: SanitizeMode, scan: Scan): Promise<Edited> {
  const kinds = new Set<InjectionKind>();
  let [edited, copied, keysEdited] = ["", 0, 0];
  for (const literal of stringLiterals(json)) {
    const source = json.slice(literal.start, literal.end);
    const isKey = json
      .slice(literal.end, literal.end + 64)
      .trimStart()
      .startsWith(":");
    if (isKey && FIELD_NAME.test(source)) continue;
    const value = await editPlain(source.includes("\\") ? String(JSON.parse(source)) : source.slice(1, -1), mode, scan);
    if (value.kinds.length === 0) continue;
    for (const kind of value.kinds) kinds.add(kind);
    // Two keys replaced by the same marker would be one key, and a parser would drop a value.
    const text = isKey && ++keysEdited > 1 ? `${value.text} ${keysEdited}` : value.text;
    edited += json.slice(copied, literal.start) + JSON.stringify(text);
    copied = literal.end;
  }
  return { text: edited + json.slice(copied), kinds: [...kinds] };
}

/**
 * Screens a bought response. Clean and binary bodies come back as the very same bytes. Ten megabytes take seconds, so
 * `pause` is awaited after every short stretch, to let other payments move.
 */
export async function sanitizeBody(
  body: Uint8Array,
  contentType: string,
  mode: SanitizeMode,
  pause: () => Promise<unknown>,
): Promise<Sanitized> {
  const scan = scanInTurns(pause);
  for (const reading of bodyReadings(body, contentType)) {
    const { text, kinds } = await (isJson(reading.text) ? editJson : editPlain)(reading.text, mode, scan);
    if (kinds.length > 0) return { body: reading.encode(text), kinds };
  }
  return { body, kinds: [] };
}
