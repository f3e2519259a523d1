import { existsSync } from "node:fs";
import { homedir } from "node:os";
import type { Issue } from "@/lib/core/errors";
import { intentRequestSchema } from "@/lib/ladder/intent";
import { builtInLessons } from "@/lib/lessons/built-ins/all";
import { readLessonsFile } from "@/lib/lessons/file";
import { readEntriesClosely } from "@/lib/lessons/file-entries";
import type { Lesson } from "@/lib/lessons/lesson";
import { type Matches, matchLessons } from "@/lib/lessons/match";

/** To a lesson, a payment is a call of this tool with the intent as its input. */
export const PAYMENT_TOOL = "tripwire_pay";
const INTENT_FIELDS = Object.keys(intentRequestSchema.shape);

/** Short, because the write lock is held. An intent is a few kilobytes at most. */
const PATIENCE_MS = 50;
const UNSTORABLE = /[\0\p{Surrogate}]/u;

export function matchIntent(lessons: readonly Lesson[], intent: object): Matches {
  return matchLessons(lessons, { tool: PAYMENT_TOOL, input: intent }, PATIENCE_MS);
}

function coversPayments(lesson: Lesson): boolean {
  return matchIntent([{ ...lesson, field: undefined, pattern: "", unless: undefined }], { any: "" }).fired.length > 0;
}

/** Tries the texts that make nested repeats explode: a long run of one character that then fails to match. */
function runsAway(lesson: Lesson, pattern: string): boolean {
  const runs = [...new Set(`a1 ${pattern}`)].map((character) => `${character.repeat(48)}\0`);
  const probe = { ...lesson, field: undefined, unless: undefined, pattern };
  return runs.some((run) => {
    const { runaway, unchecked } = matchIntent([probe], { run });
    return runaway.length + unchecked.length > 0;
  });
}

export function faultsForPayments(lesson: Lesson): Issue[] {
  if (!coversPayments(lesson))
    return [{ path: "tool", message: `must match ${PAYMENT_TOOL}; other tools' lessons go in the hook's file` }];
  const faults: Issue[] = [];
  if (lesson.field?.split("|").some((path) => !INTENT_FIELDS.includes(path.trim().split(".")[0] ?? ""))) {
    faults.push({ path: "field", message: `must be one of ${INTENT_FIELDS.join(", ")}` });
  }
  for (const path of ["pattern", "unless"] as const) {
    const pattern = lesson[path];
    if (pattern && runsAway(lesson, pattern))
      faults.push({ path, message: "can run without end; remove nested repeats such as (a+)+" });
  }
  for (const [path, value] of Object.entries(lesson)) {
    if (UNSTORABLE.test(String(value))) faults.push({ path, message: "must not hold a NUL or broken Unicode" });
  }
  return faults;
}

/** The entries of the owner's file that are about payments. The rest, and the built-ins, are the hook's. */
export function paymentLessonsIn(file: string | undefined): { lessons: Lesson[]; problems: string[] } {
  if (file === undefined) return { lessons: [], problems: [] };
  if (!existsSync(file)) return { lessons: [], problems: ["there is no such file; check TRIPWIRE_LESSONS"] };
  const builtIns = builtInLessons({ cwd: homedir(), userHome: homedir(), lessonsFile: file });
  const { lessons, problems } = readLessonsFile(file, builtIns, readEntriesClosely);
  return { lessons: lessons.filter(coversPayments), problems };
}
