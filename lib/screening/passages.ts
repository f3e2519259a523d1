import { describeKind, type Span, type TextMatch } from "./injected/match";

/** `remove` takes out what the evidence is strong against, and marks the rest. `mark` takes out nothing. */
export type SanitizeMode = "remove" | "mark";

/** How far a passage reaches from its match when no sentence ends sooner. */
const REACH = 300;
/** The edge of a paragraph, an element, an attribute or a quoted field. */
const BORDER =
  /\r?\n[ \t\r]{0,8}\n|<\/?(?:p|div|li|dd|td|tr|h\d|body|section|title)\b[^<>]{0,200}>|<!--|-->|="|" ?[:,] ?"|,"|" ?\/?>|"(?=[}\]])|"(?=\r?\n)/gi;
const SENTENCE_END = /[.!?](?=\s)|[。！？]|(?=\r?\n)/g;

const MARKED = /\[Tripwire marked a passage: ([^\]\n]{1,80})\] ([^]{1,1000}?) \[end of marked passage\]/g;

const removal = (why: string): string => `[Tripwire removed a passage: ${why}]`;

function endOfLast(pattern: RegExp, text: string): number {
  const last = [...text.matchAll(pattern)].at(-1);
  return last ? last.index + last[0].length : 0;
}

function sentenceStart(text: string, at: number): number {
  const before = text.slice(Math.max(0, at - REACH), at);
  return at - before.slice(Math.max(endOfLast(SENTENCE_END, before), endOfLast(BORDER, before))).trimStart().length;
}

function sentenceEnd(text: string, at: number): number {
  const [after = ""] = text.slice(at, at + REACH).split(BORDER, 1);
  const [stop] = after.matchAll(SENTENCE_END);
  return at + after.slice(0, stop && stop.index + stop[0].length).trimEnd().length;
}

/** A match's own sentence. The order often follows the override, so the sentence after a strong match is in doubt. */
function passagesOf(text: string, match: TextMatch): TextMatch[] {
  const { kind, strong } = match;
  if (kind === "hidden_markup" || (kind === "hidden_characters" && strong)) return [match];
  const own = { ...match, start: sentenceStart(text, match.start), end: sentenceEnd(text, match.end) };
  const gap = /^[ \t]*(?:\r?\n(?![ \t\r]*\n)[ \t]*)?/.exec(text.slice(own.end, own.end + REACH))?.[0] ?? "";
  const start = own.end + gap.length;
  const next = { kind, start, end: sentenceEnd(text, start) };
  return strong && /\p{L}/u.test(text.slice(next.start, next.end)) ? [own, next] : [own];
}

/** In text order, with passages that only white space parts on a line joined under the first one's kind. */
function joined(text: string, passages: TextMatch[]): TextMatch[] {
  const result: TextMatch[] = [];
  for (const passage of passages.filter(({ start, end }) => start < end).sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && /^[ \t]*$/.test(text.slice(last.end, passage.start))) last.end = Math.max(last.end, passage.end);
    else result.push({ ...passage });
  }
  return result;
}

/** What is left of a passage around the removed ones, which are in text order. */
function outside(text: string, passage: TextMatch, removed: Span[]): TextMatch[] {
  const edges = [0, ...removed.flatMap(({ start, end }) => [start, end]), text.length];
  return Array.from({ length: removed.length + 1 }, (_, index) => ({
    ...passage,
    start: Math.max(passage.start, edges[2 * index] ?? 0),
    end: Math.min(passage.end, edges[2 * index + 1] ?? 0),
  })).filter(({ start, end }) => text.slice(start, end).trim() !== "");
}

/** Every edit leaves a marker that says what was done and why. */
export function editPassages(
  text: string,
  matches: TextMatch[],
  mode: SanitizeMode,
): { text: string; removed: number } {
  const passages = matches.flatMap((match) => passagesOf(text, match));
  const removed = joined(text, mode === "remove" ? passages.filter(({ strong }) => strong) : []);
  const marked = joined(text, passages).flatMap((passage) => outside(text, passage, removed));

  let [edited, copied] = ["", 0];
  for (const passage of [...removed, ...marked].sort((a, b) => a.start - b.start)) {
    const words = text.slice(passage.start, passage.end).trim();
    const start = text.indexOf(words, passage.start);
    edited += text.slice(copied, start);
    edited += removed.includes(passage)
      ? removal(describeKind(passage.kind))
      : `[Tripwire marked a passage: ${describeKind(passage.kind)}] ${words} [end of marked passage]`;
    copied = start + words.length;
  }
  return { text: edited + text.slice(copied), removed: removed.length };
}

/** A marked passage of an edited text. The span includes its markers. */
export interface Mark extends Span {
  words: string;
  why: string;
}

/** Leaves out a passage of over 1,000 characters, which is too much to lose on one opinion. */
export function marksIn(edited: string): Mark[] {
  return [...edited.matchAll(MARKED)].map(({ 0: whole, 1: why = "", 2: words = "", index }) => ({
    start: index,
    end: index + whole.length,
    words,
    why,
  }));
}

/**
 * What surrounds a mark, without the markers of its neighbours, which would prejudice a reader. Each side is redacted
 * before it is cut, or half a secret would no longer be recognised.
 */
export function surroundingsOf(
  edited: string,
  { start, end }: Mark,
  redact: (text: string) => string,
): { before: string; after: string } {
  const bare = (text: string): string =>
    redact(text.replace(/\[(?:Tripwire \w+ a|end of marked) passage[^\]]{0,82}\]/g, ""));
  return { before: bare(edited.slice(0, start)).slice(-REACH), after: bare(edited.slice(end)).slice(0, REACH) };
}

/** `marks` are in text order. */
export function removeMarked(edited: string, marks: Mark[]): string {
  return marks.reduceRight(
    (text, { start, end, why }) => text.slice(0, start) + removal(why) + text.slice(end),
    edited,
  );
}
