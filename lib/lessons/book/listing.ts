import { inArray } from "drizzle-orm";
import { lessonRecords } from "@/lib/db/schema/lessons";
import type { Store } from "@/lib/ledger/store";
import { type Advice, adviceFor, type TrackRecord } from "@/lib/lessons/advice";
import type { Lesson } from "@/lib/lessons/lesson";
import { askInstead, type Firing } from "@/lib/lessons/match";
import { STALLED } from "./book";
import { matchIntent, paymentLessonsIn } from "./payment-call";
import { savedLessons } from "./saved";

export interface ListedLesson extends Lesson, TrackRecord {
  origin: "dashboard" | "file";
  advice: Advice | null;
  /** Of a saved lesson. Each edit changes it. */
  revision?: string;
}

export interface LessonPage {
  lessons: ListedLesson[];
  nextCursor: string | null;
  /** What is wrong in the owner's file. */
  problems: string[];
}

const PAGE_SIZE = 50;
const NEVER: TrackRecord = { fired: 0, lastFiredAt: null, stalledAt: null };

/** `offset` is safe as a cursor here: both sources are capped. */
export async function listLessons({ db, clock }: Store, file: string | undefined, offset = 0): Promise<LessonPage> {
  const { lessons: filed, problems } = paymentLessonsIn(file);
  const all = [
    ...(await savedLessons(db.read)).map((lesson) => ({ ...lesson, origin: "dashboard" as const })),
    ...filed.map((lesson) => ({ ...lesson, changedAt: clock.now(), origin: "file" as const })),
  ];
  const page = all.slice(offset, offset + PAGE_SIZE);
  const ids = page.map(({ id }) => id);
  const records = await db.read.select().from(lessonRecords).where(inArray(lessonRecords.id, ids));
  const lessons = page.map(({ changedAt, ...lesson }) => {
    const record = records.find(({ id }) => id === lesson.id) ?? NEVER;
    return { ...lesson, ...record, advice: adviceFor(lesson.severity, record, changedAt, clock.now()) };
  });
  return { lessons, problems, nextCursor: offset + PAGE_SIZE < all.length ? String(offset + PAGE_SIZE) : null };
}

/** Which lessons these fields of an intent would fire, strictest first. Nothing is stored or counted. */
export async function tryLessons({ db }: Store, file: string | undefined, intent: object): Promise<Firing[]> {
  const all = [...(await savedLessons(db.read)), ...paymentLessonsIn(file).lessons];
  const { fired, runaway, unchecked } = matchIntent(all, intent);
  const blocks = fired.filter(({ severity }) => severity === "block");
  return [...blocks, ...askInstead([...runaway, ...unchecked], STALLED), ...fired.slice(blocks.length)];
}
