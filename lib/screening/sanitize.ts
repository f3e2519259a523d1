import { jsonOrUndefined } from "@/lib/core/json";
import { bodyReadings } from "./body-text";
import type { InjectionKind, Span } from "./injected/match";
import { scanText } from "./injection";
import { editPassages, type SanitizeMode } from "./passages";
import { scanInTurns } from "./scan-in-turns";

export type { SanitizeMode };

export interface Sanitized {
  body: Uint8Array;
  /** What was found. Empty when the body is untouched. */
  kinds: InjectionKind[];
  /** How many passages were taken out. At zero, all the text is still there. */
  removed: number;
}

/** Screens one piece of plain text. */
type Edit = (text: string) => Promise<string>;

/** `skip_manual_review` names a setting, and is too short to carry an order as well. */
const FIELD_NAME = /^"\w{0,24}"$/;
const JSON_START = /^\ufeff?\s*[[{"]/;
/** Parsing can take forty times a text's size in memory, so a longer one is judged by its tokens. */
const PARSED_MAX = 256 * 1024;
const NOT_JSON_SYNTAX = /[^\s\d[\]{},:.+eE-]/;
const EVENT_FIELD = /^\ufeff?(?:data|event|id|retry)?: ?/;

/** A marker can be twenty times the size of the passage that it is about, so past this many the body gets a single one. */
const PASSAGES_MAX = 10_000;
const FLOOD = `more than ${PASSAGES_MAX} of its passages are suspicious`;

const parses = (text: string): boolean => jsonOrUndefined(text) !== undefined;

/** Whether all that lies outside well-formed strings is punctuation, numbers and JSON's three words. */
function hasOnlyJsonTokens(text: string): boolean {
  const isSyntax = (gap: string): boolean => !NOT_JSON_SYNTAX.test(gap.replace(/true|false|null/g, ""));
  let read = 0;
  for (const { start, end } of stringLiterals(text)) {
    if (!isSyntax(text.slice(read, start)) || !parses(text.slice(start, end))) return false;
    read = end;
  }
  return isSyntax(text.slice(read));
}

/** One document, or one on each line. */
function isJson(text: string): boolean {
  if (!JSON_START.test(text)) return false;
  if (text.length > PARSED_MAX) return hasOnlyJsonTokens(text);
  const trimmed = text.trim();
  return parses(trimmed) || trimmed.split("\n").every((line) => !line.trim() || parses(line));
}

/** The string literals of JSON, quotes included. One that is never closed runs to the end. */
function* stringLiterals(json: string): Generator<Span> {
  for (let start = json.indexOf('"'); start >= 0;) {
    let end = start + 1;
    while (end < json.length && json[end] !== '"') end += json[end] === "\\" ? 2 : 1;
    yield { start, end: ++end };
    start = json.indexOf('"', end);
  }
}

/** Rewrites only the strings that match, so big numbers, key order and spacing survive. */
async function editJson(json: string, edit: Edit): Promise<string> {
  let [edited, copied, keysEdited] = ["", 0, 0];
  for (const literal of stringLiterals(json)) {
    const source = json.slice(literal.start, literal.end);
    const isKey = json
      .slice(literal.end, literal.end + 64)
      .trimStart()
      .startsWith(":");
    if (isKey && FIELD_NAME.test(source)) continue;
    const original = source.includes("\\") ? String(JSON.parse(source)) : source.slice(1, -1);
    const value = await edit(original);
    if (value === original) continue;
    // Two keys replaced by the same marker would be one key, and a parser would drop a value.
    const text = isKey && ++keysEdited > 1 ? `${value} ${keysEdited}` : value;
    edited += json.slice(copied, literal.start) + JSON.stringify(text);
    copied = literal.end;
  }
  return edited + json.slice(copied);
}

const editValue = (text: string, edit: Edit): Promise<string> => (isJson(text) ? editJson(text, edit) : edit(text));

/** Server-sent events. The last line may have been cut off. */
function isEventStream(text: string): boolean {
  if (!EVENT_FIELD.test(text)) return false;
  const lines = text.split("\n").slice(0, -1);
  return lines.every((line) => !line.trim() || EVENT_FIELD.test(line));
}

/** A reader drops a line that has lost its field name, and the marker with it, so only values are edited. */
async function editEvents(stream: string, edit: Edit): Promise<string> {
  const lines: string[] = [];
  for (const line of stream.split("\n")) {
    const field = EVENT_FIELD.exec(line)?.[0] ?? "";
    lines.push(field + (await editValue(line.slice(field.length), edit)));
  }
  return lines.join("\n");
}

/** Whoever expects JSON still gets it, as one string. */
function editFlood(text: string, mode: SanitizeMode): string {
  if (mode === "remove") return JSON.stringify(`[Tripwire removed this answer: ${FLOOD}]`);
  const marked = `[Tripwire marked this answer: ${FLOOD}]\n${text}`;
  return isJson(text) ? JSON.stringify(marked) : marked;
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
  const scan = scanInTurns(pause, (stretch) => scanText(stretch, body.length));
  const kinds = new Set<InjectionKind>();
  let [removed, passages] = [0, 0];
  const edit: Edit = async (text) => {
    const matches = passages > PASSAGES_MAX ? [] : await scan(text);
    if (matches.length === 0) return text;
    passages += matches.length;
    for (const { kind } of matches) kinds.add(kind);
    const edited = editPassages(text, matches, mode);
    removed += edited.removed;
    return edited.text;
  };

  for (const reading of bodyReadings(body, contentType)) {
    const text = await (isEventStream(reading.text) ? editEvents : editValue)(reading.text, edit);
    if (passages > PASSAGES_MAX) {
      return {
        body: reading.encode(editFlood(reading.text, mode)),
        kinds: [...kinds],
        removed: Number(mode === "remove"),
      };
    }
    if (kinds.size > 0) return { body: reading.encode(text), kinds: [...kinds], removed };
  }
  return { body, kinds: [], removed };
}
