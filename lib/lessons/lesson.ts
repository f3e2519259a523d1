// Checked by hand, not with zod: the hook runs before every tool call, and loading zod would double its start-up.
import type { Issue } from "@/lib/core/errors";

/** Strictest first. */
export const SEVERITIES = ["block", "ask", "remind"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Lesson {
  id: string;
  tool: string;
  field?: string;
  pattern: string;
  unless?: string;
  severity: Severity;
  lesson: string;
  source?: string;
  redact?: boolean;
  /** Built-ins only: lower-case words, of which every match holds at least one. */
  cues?: string[];
  /** Built-ins only: what the patterns are tested on, in place of the field's own texts. */
  view?: (texts: string[], input: unknown) => string[];
}

export const REDACTED = "[redacted]";
export const LESSON_KEYS = ["id", "tool", "field", "pattern", "unless", "severity", "lesson", "source", "redact"];

const MAX_TEXT_LENGTH = 4000;
const FIELD = /^[\w$@-]+(?:(?:\.| ?\| ?)[\w$@-]+)*$/;
const ID = /^[\w\u00c0-\ud7ff][\w\u00c0-\ud7ff .:-]{0,79}$/;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function regexProblem(source: string): string | undefined {
  if (source.includes("\b")) return String.raw`holds a backspace; in JSON, write a word boundary as \\b`;
  try {
    new RegExp(source, "i");
    return undefined;
  } catch (error) {
    // The engine quotes the pattern before its reason, and a pattern may spell out a secret.
    return `is not a regular expression (${String(error).split(": ").at(-1)}); put \\ before a literal ( [ * + or ?`;
  }
}

const idProblem = (id: string): string | undefined =>
  ID.test(id.trim()) ? undefined : "must be at most 80 letters, digits, dashes, dots or spaces";

const fieldProblem = (field: string): string | undefined =>
  FIELD.test(field.trim()) ? undefined : "must be a key such as command, or a path such as edits.new_string";

export function severityOf(value: unknown): string | undefined {
  return typeof value === "string" ? value.trim().toLowerCase() : undefined;
}

/** The one validator, for the owner's file, the API and the command line. It ignores keys that it does not know. */
export function readLesson(entry: Record<string, unknown>): Lesson | Issue[] {
  const faults: Issue[] = [];

  function optionalText(path: string, check?: (text: string) => string | undefined): string | undefined {
    const value = entry[path] ?? "";
    if (typeof value !== "string") {
      faults.push({ path, message: "must be text in double quotes" });
      return "";
    }
    if (value.trim() === "") return undefined;
    const message = value.length > MAX_TEXT_LENGTH ? `must be at most ${MAX_TEXT_LENGTH} characters` : check?.(value);
    if (message) faults.push({ path, message });
    // Text copied from a web page has no-break spaces, which would match no command.
    return value.replaceAll("\u00a0", " ");
  }

  function text(path: string, check?: (text: string) => string | undefined): string {
    const value = optionalText(path, check);
    if (value === undefined) faults.push({ path, message: "is required" });
    return value ?? "";
  }

  const fields = {
    id: text("id", idProblem).trim(),
    tool: text("tool", regexProblem).trim(),
    field: optionalText("field", fieldProblem)?.trim(),
    pattern: text("pattern", regexProblem),
    unless: optionalText("unless", regexProblem),
    lesson: text("lesson").trim(),
    source: optionalText("source")?.trim(),
  };
  const severity = SEVERITIES.find((known) => known === severityOf(entry.severity));
  if (!severity) faults.push({ path: "severity", message: "must be remind, ask or block" });
  const redact = entry.redact ?? false;
  if (typeof redact !== "boolean") faults.push({ path: "redact", message: "must be true or false, without quotes" });
  return severity && faults.length === 0 ? { ...fields, severity, redact: redact === true } : faults;
}

/** A redacting lesson's patterns may spell out the very secret, so a listing leaves them out. */
export function forListing<Listed extends Lesson>(lesson: Listed): Listed {
  const hidden = lesson.redact && { pattern: REDACTED, unless: lesson.unless && REDACTED };
  return { ...lesson, ...hidden, cues: undefined };
}
