import { existsSync } from "node:fs";
import { messageOf } from "@/lib/core/errors";
import { readTextFile } from "@/lib/system/text-file";
import { isRecord, type Lesson, LESSON_KEYS, readLesson, severityOf } from "./lesson";

export interface Entries {
  /** A damaged entry leaves `undefined` in its place, so that the others keep their numbers. */
  entries: unknown[];
  problems: string[];
}

type Parser = (text: string) => Entries;

export interface OwnerLessons {
  lessons: Lesson[];
  /** The ids of entries whose severity is `off`. */
  switchedOff: string[];
  problems: string[];
}

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_ENTRIES = 1000;

export const WRONG_SHAPE = 'it must be a list of lessons, or { "tripwires": [ … ] }';

function readPlainEntries(text: string): Entries {
  const document: unknown = JSON.parse(text);
  const entries = isRecord(document) ? document.tripwires : document;
  return Array.isArray(entries) ? { entries, problems: [] } : { entries: [], problems: [WRONG_SHAPE] };
}

function entriesAt(path: string, parse: Parser): Entries {
  if (!existsSync(path)) return { entries: [], problems: [] };
  try {
    return parse(readTextFile(path, MAX_FILE_BYTES));
  } catch (error) {
    const reason = error instanceof RangeError ? "it is nested too deeply" : messageOf(error);
    return { entries: [], problems: [`it cannot be read: ${reason}`] };
  }
}

/** Adds an entry to what was read so far, and returns what is wrong with it. */
function take(read: OwnerLessons, entry: unknown, builtIns: readonly Lesson[]): string | undefined {
  if (!isRecord(entry)) return "skipped: it must be an object in { }";
  const id = typeof entry.id === "string" ? entry.id.trim() : undefined;
  const builtIn = builtIns.find((lesson) => lesson.id === id);
  if (read.lessons.some((lesson) => lesson.id === id) || read.switchedOff.some((taken) => taken === id)) {
    return "skipped: an earlier entry has this id; rename one";
  }
  if (id && severityOf(entry.severity) === "off") {
    read.switchedOff.push(id);
    return builtIn || entry.pattern ? undefined : "switches nothing off: no built-in has this id";
  }
  // Without a pattern of its own, an entry only adjusts the built-in.
  const adjusted = entry.pattern === undefined ? builtIn : undefined;
  // A built-in's pattern spells out this machine's paths, so it may be longer than an entry's is allowed to be.
  const valid = readLesson(adjusted ? { ...adjusted, ...entry, pattern: "." } : entry);
  if (Array.isArray(valid)) return `skipped: ${valid.map(({ path, message }) => `${path} ${message}`).join("; ")}`;
  const lesson = adjusted ? { ...valid, pattern: adjusted.pattern, view: adjusted.view } : valid;
  const unknown = Object.keys(entry).find((key) => !LESSON_KEYS.includes(key));
  // The stray key may be a misspelt "redact", and dropping the lesson for it would let its mistake through.
  read.lessons.push(unknown === undefined ? lesson : { ...lesson, redact: true });
  return unknown && `applies without its unknown key "${unknown.slice(0, 40)}"; the keys are ${LESSON_KEYS.join(", ")}`;
}

/** Never throws: whatever cannot be used is described in `problems`, and the rest applies. A missing file is empty. */
export function readLessonsFile(path: string, builtIns: readonly Lesson[], parse: Parser): OwnerLessons {
  const { entries, problems } = entriesAt(path, parse);
  const read: OwnerLessons = { lessons: [], switchedOff: [], problems };
  if (entries.length > MAX_ENTRIES) problems.push(`only its first ${MAX_ENTRIES} entries apply; remove some`);
  for (const [index, entry] of entries.slice(0, MAX_ENTRIES).entries()) {
    const problem = entry === undefined ? "skipped: its JSON is damaged" : take(read, entry, builtIns);
    const name = isRecord(entry) && typeof entry.id === "string" ? ` (${entry.id.slice(0, 80)})` : "";
    if (problem) problems.push(`entry ${index + 1}${name} ${problem}`);
  }
  return read;
}

/** For the hook, which loads the forgiving parser only when the native one fails. */
export async function readLessonsQuickly(path: string, builtIns: readonly Lesson[]): Promise<OwnerLessons> {
  const plain = readLessonsFile(path, builtIns, readPlainEntries);
  if (plain.problems.length === 0) return plain;
  return readLessonsFile(path, builtIns, (await import("./file-entries")).readEntriesClosely);
}

/** The owner's lessons, and the built-ins that they neither replace nor switch off. */
export function inForce(builtIns: readonly Lesson[], { lessons, switchedOff }: OwnerLessons): Lesson[] {
  const taken = new Set([...switchedOff, ...lessons.map(({ id }) => id)]);
  return [...builtIns.filter(({ id }) => !taken.has(id)), ...lessons];
}
