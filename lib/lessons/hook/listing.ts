import { statSync } from "node:fs";
import { type Advice, adviceFor, type TrackRecord } from "@/lib/lessons/advice";
import { builtInLessons } from "@/lib/lessons/built-ins/all";
import { inForce, readLessonsFile } from "@/lib/lessons/file";
import { readEntriesClosely } from "@/lib/lessons/file-entries";
import { forListing, type Lesson } from "@/lib/lessons/lesson";
import { trackRecordOf } from "./counts";
import type { HookSettings } from "./settings";

export interface HookLesson extends Lesson, TrackRecord {
  origin: "built-in" | "file";
  advice: Advice | null;
}

export interface HookListing {
  file: string;
  lessons: HookLesson[];
  switchedOff: string[];
  problems: string[];
}

export function listHookLessons(settings: HookSettings, now: number): HookListing {
  const file = settings.lessonsFile;
  const builtIns = builtInLessons(settings);
  const owned = readLessonsFile(file, builtIns, readEntriesClosely);
  const changedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? now;
  const lessons = inForce(builtIns, owned).map((lesson): HookLesson => {
    const record = trackRecordOf(file, lesson.id);
    const origin = builtIns.includes(lesson) ? "built-in" : "file";
    const advice = adviceFor(lesson.severity, record, origin === "file" ? changedAt : null, now);
    return { ...forListing(lesson), ...record, origin, advice };
  });
  const stalls = lessons
    .filter(({ origin, stalledAt }) => origin === "file" && stalledAt !== null && stalledAt > changedAt)
    .map(({ id }) => `${id} ran out of time on a call; remove nested repeats such as (a+)+ from its pattern`);
  return { file, lessons, switchedOff: owned.switchedOff, problems: [...owned.problems, ...stalls] };
}
