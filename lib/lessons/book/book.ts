import { statSync } from "node:fs";
import { sql as statement } from "drizzle-orm";
import { MINUTE } from "@/lib/core/time";
import { prepared } from "@/lib/db/prepared";
import { lessonRecords, lessons } from "@/lib/db/schema/lessons";
import type { Tx } from "@/lib/db/sql";
import type { Intent } from "@/lib/ladder/intent";
import type { Lesson } from "@/lib/lessons/lesson";
import { askInstead, type Firing } from "@/lib/lessons/match";
import type { Log } from "@/lib/system/log";
import { concealed } from "./conceal";
import { matchIntent, paymentLessonsIn } from "./payment-call";
import { cachedLessons, savedLessons } from "./saved";

interface PaymentFiring extends Pick<Firing, "id" | "severity" | "lesson"> {
  /** Takes a redacting lesson's matches out of the intent before it is stored. */
  conceal?: (intent: Intent) => Intent;
}

interface Book {
  match(tx: Tx, intent: Intent, occasion: "submit" | "recheck"): Promise<PaymentFiring[]>;
}

/** A pattern that ran out of time is not run again for this long, unless it is edited. */
const REST_MS = 10 * MINUTE;
export const STALLED = "This lesson's pattern ran out of time, so the owner decides until it is fixed.";

const selectRevisions = prepared((sql) =>
  sql.select({ all: statement<string | null>`group_concat(${lessons.revision})` }).from(lessons),
);

const countFiring = prepared((sql) =>
  sql
    .insert(lessonRecords)
    .values({ id: statement.placeholder("id"), fired: 1, lastFiredAt: statement.placeholder("now") })
    .onConflictDoUpdate({
      target: lessonRecords.id,
      set: { fired: statement`${lessonRecords.fired} + 1`, lastFiredAt: statement`excluded.last_fired_at` },
    }),
);

function stampOf(file: string): string {
  try {
    const { mtimeMs, ctimeMs, size } = statSync(file);
    return `${mtimeMs} ${ctimeMs} ${size}`;
  } catch {
    return "unreadable";
  }
}

/** Reads the file again when it changes. While it is broken, the lessons that it lost stay in force. */
function watching(file: string | undefined, log: Log): () => Lesson[] {
  let known: { stamp?: string; lessons: Lesson[] } = { lessons: [] };
  return () => {
    const stamp = file && stampOf(file);
    if (stamp === known.stamp) return known.lessons;
    const { lessons: read, problems } = paymentLessonsIn(file);
    if (problems.length > 0) log.warn({ file, problems }, "the lessons file has problems");
    const lost = problems.length > 0 ? known.lessons.filter(({ id }) => !read.some((lesson) => lesson.id === id)) : [];
    known = { stamp, lessons: [...read, ...lost] };
    return known.lessons;
  };
}

/** The firewall's lessons: those saved in the database, and those in the owner's file if one is named. */
export function createLessonBook({ file, log }: { file: string | undefined; log: Log }): Book {
  const fromFile = watching(file, log);
  const restsUntil = new WeakMap<Lesson, number>();
  let anyRestsUntil = 0;
  let saved: { revisions: string | null; lessons: Lesson[] } = { revisions: null, lessons: [] };

  async function inForce({ sql }: Tx): Promise<Lesson[]> {
    const revisions = (await selectRevisions(sql).get())?.all ?? null;
    if (revisions !== saved.revisions) saved = { revisions, lessons: await savedLessons(sql) };
    return [...saved.lessons, ...fromFile()];
  }

  async function rest(tx: Tx, lesson: Lesson): Promise<void> {
    anyRestsUntil = tx.now + REST_MS;
    restsUntil.set(lesson, anyRestsUntil);
    log.warn({ lesson: lesson.id }, "a lesson's pattern ran out of time");
    const record = { id: lesson.id, stalledAt: tx.now };
    await tx.sql.insert(lessonRecords).values(record).onConflictDoUpdate({ target: lessonRecords.id, set: record });
  }

  return {
    async match(tx, intent, occasion) {
      const all = await cachedLessons.read(tx, "", () => inForce(tx));
      if (all.length === 0) return [];
      const resting = (lesson: Lesson): boolean => tx.now < anyRestsUntil && tx.now < (restsUntil.get(lesson) ?? 0);
      const awake = all.filter((lesson) => !resting(lesson));
      const { fired, runaway, unchecked } = matchIntent(awake, intent);
      for (const lesson of [...runaway, ...unchecked]) await rest(tx, lesson);
      if (occasion === "submit") {
        for (const id of new Set(fired.map(({ id }) => id))) await countFiring(tx.sql).run({ id, now: tx.now });
      }
      // A check that gives no answer escalates. Skipping it would let one crafted intent switch a block off.
      return [...fired, ...askInstead(all.filter(resting), STALLED)].map(({ id, severity, lesson }) => {
        const redacting = all.find((entry) => entry.id === id && entry.redact && !resting(entry));
        return { id, severity, lesson, conceal: redacting && ((stored) => concealed(stored, redacting)) };
      });
    },
  };
}
