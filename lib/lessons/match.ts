import { mayMatch } from "./cues";
import { allowsLinear, backtracking, type Engine, linear } from "./engines";
import { textsOf } from "./input-text";
import { type Lesson, REDACTED, SEVERITIES } from "./lesson";
import { finishesWithin } from "./time-limit";

export interface ToolCall {
  tool: string;
  input: unknown;
}

export interface Firing extends Pick<Lesson, "id" | "severity" | "lesson" | "source"> {
  /** The start of the matched text, or `[redacted]`. */
  matched: string;
}

export interface Matches {
  /** Strictest first. */
  fired: Firing[];
  /** Ran out of time even on a short text: the pattern is at fault. */
  runaway: Lesson[];
  /** Ran out of time only because the input is long. */
  unchecked: Lesson[];
}

/** `hit` is the pattern's match, and `excused` says that `unless` matched as well. */
interface Reading {
  hit?: string;
  excused?: boolean;
}

const FIRST_SLICE_MS = 25;
const LEAST_SLICE_MS = 2;
const SAMPLE_LENGTH = 2000;
const EXCERPT_LENGTH = 120;

const strictestFirst = (a: Lesson, b: Lesson): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

function firstMatch(source: string, texts: string[], engine: Engine): string | undefined {
  const search = engine(source);
  for (const text of texts) {
    const match = search(text);
    if (match !== undefined) return match;
  }
  return undefined;
}

function read(lesson: Lesson, call: ToolCall, written: string[], engine = backtracking): Reading {
  if (!new RegExp(lesson.tool, "i").test(call.tool)) return {};
  const { pattern, unless, view } = lesson;
  const texts = view?.(written, call.input) ?? written;
  const hit = firstMatch(pattern, texts, engine);
  const excused = hit !== undefined && unless !== undefined && firstMatch(unless, texts, engine) !== undefined;
  return { hit, excused };
}

/** For a lesson that proved slow. Backtracking keeps a turn, because it wins on a text that is merely long. */
function enginesFor({ pattern, unless = "" }: Lesson): Engine[] {
  return allowsLinear(pattern) && allowsLinear(unless) ? [linear, backtracking] : [backtracking];
}

/** Gives every lesson a short turn, and returns those that needed more. Quick lessons share one timer. */
function setSlowAside(lessons: Lesson[], test: (lesson: Lesson) => void): Lesson[] {
  const slow: Lesson[] = [];
  let next = 0;
  const carryOn = (): void => {
    for (let lesson = lessons[next]; lesson; lesson = lessons[++next]) test(lesson);
  };
  while (next < lessons.length) {
    const first = next;
    finishesWithin(Math.max(LEAST_SLICE_MS, FIRST_SLICE_MS / (slow.length + 1)), carryOn);
    if (next === first) slow.push(...lessons.slice(first, ++next));
  }
  return slow;
}

function sampleOf(texts: string[]): string {
  const whole = texts.join("\n");
  return whole.length <= SAMPLE_LENGTH ? whole : whole.slice(0, SAMPLE_LENGTH / 2) + whole.slice(-SAMPLE_LENGTH / 2);
}

/** Tests one call against every lesson. Slow patterns go last and share `patienceMs`, so they silence no other. */
export function matchLessons(lessons: readonly Lesson[], call: ToolCall, patienceMs = 250): Matches {
  const byField = new Map<Lesson["field"], { texts: string[]; searchable: string }>();
  function inputFor({ field }: Lesson): { texts: string[]; searchable: string } {
    const known = byField.get(field);
    if (known) return known;
    const texts = textsOf(call.input, field);
    const input = { texts, searchable: texts.join("\n").toLowerCase() };
    byField.set(field, input);
    return input;
  }
  const textsFor = (lesson: Lesson): string[] => inputFor(lesson).texts;
  const ordered = lessons.filter((lesson) => mayMatch(lesson, inputFor(lesson).searchable)).sort(strictestFirst);
  const readings = new Map<Lesson, Reading>();
  const test = (lesson: Lesson, engine?: Engine): void =>
    void readings.set(lesson, read(lesson, call, textsFor(lesson), engine));

  const slow = setSlowAside(ordered, test);
  const turnMs = Math.max(LEAST_SLICE_MS, patienceMs / slow.length);
  const [runaway, unchecked]: [Lesson[], Lesson[]] = [[], []];
  for (const lesson of slow) {
    const engines = enginesFor(lesson);
    const answered = engines.some((engine) => finishesWithin(turnMs / engines.length, () => test(lesson, engine)));
    if (answered || readings.has(lesson)) continue;
    const sample = [sampleOf(textsFor(lesson))];
    // A pattern that runs in linear time is never at fault, however busy the machine is.
    const copes =
      engines.includes(linear) || finishesWithin(Math.min(turnMs, FIRST_SLICE_MS), () => read(lesson, call, sample));
    (copes ? unchecked : runaway).push(lesson);
  }

  // Another lesson's match may overlap the secret, so one redacting lesson that may have matched hides them all.
  const hide = ordered.some((lesson) => lesson.redact && (!readings.has(lesson) || readings.get(lesson)?.hit));
  const fired = ordered.flatMap((entry) => {
    const { hit, excused } = readings.get(entry) ?? {};
    if (hit === undefined || excused) return [];
    const { id, severity, lesson, source } = entry;
    return { id, severity, lesson, source, matched: hide ? REDACTED : hit.trim().slice(0, EXCERPT_LENGTH) };
  });
  return { fired, runaway, unchecked };
}

/** A lesson that could have stopped the call but gave no answer hands the call to a person. */
export function askInstead(unanswered: readonly Lesson[], why: string): Firing[] {
  return unanswered
    .filter(({ severity }) => severity !== "remind")
    .map(({ id, lesson, source }) => ({
      id,
      severity: "ask",
      lesson: `${why} It says: ${lesson}`,
      source,
      matched: "",
    }));
}
