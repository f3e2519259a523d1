import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { type Issue, TripwireError } from "@/lib/core/errors";
import { describeIssues } from "@/lib/core/validation";
import { cachedPerCommit } from "@/lib/db/commit-store";
import { lessonRecords, lessons, sealedLessons } from "@/lib/db/schema/lessons";
import type { Sql, Tx } from "@/lib/db/sql";
import { saveSealed } from "@/lib/ledger/seals";
import type { Store } from "@/lib/ledger/store";
import { type Lesson, readLesson } from "@/lib/lessons/lesson";
import { faultsForPayments, PAYMENT_TOOL } from "./payment-call";

export interface SavedLesson extends Lesson {
  revision: string;
  changedAt: number;
}

/** The key under which a commit remembers its lessons. */
export const cachedLessons = cachedPerCommit<Lesson[]>("lessons");
/** Every payment is tested against them all while the write lock is held. */
const MAX_LESSONS = 200;

function lessonOf(row: typeof lessons.$inferSelect): SavedLesson {
  return { ...row, field: row.field ?? undefined, unless: row.unless ?? undefined, source: row.source ?? undefined };
}

function refuse(issues: Issue[]): never {
  throw new TripwireError("invalid_request", `The lesson is not valid. ${describeIssues(issues)}`, { issues });
}

/** Refuses a lesson that is malformed, could never fire on a payment, or would stall them. */
export function parsePaymentLesson(entry: Record<string, unknown>): Lesson {
  const lesson = readLesson({ ...entry, tool: entry.tool ?? `^${PAYMENT_TOOL}$` });
  if (Array.isArray(lesson)) refuse(lesson);
  const faults = faultsForPayments(lesson);
  return faults.length > 0 ? refuse(faults) : lesson;
}

export async function savedLessons(sql: Sql): Promise<SavedLesson[]> {
  return (await sql.select().from(lessons).orderBy(lessons.id)).map(lessonOf);
}

export async function findLesson(sql: Sql, id: string): Promise<SavedLesson | undefined> {
  const row = await sql.select().from(lessons).where(eq(lessons.id, id)).get();
  return row && lessonOf(row);
}

/** With `revision`, it must still be as whoever names that saw it. */
export async function requireLesson(sql: Sql, id: string, revision?: string): Promise<SavedLesson> {
  const lesson = await findLesson(sql, id);
  if (lesson && revision !== undefined && lesson.revision !== revision)
    throw new TripwireError("stale", "This lesson was changed since you opened it. Open it again to see the change.");
  if (lesson) return lesson;
  throw new TripwireError(
    "not_found",
    "No saved lesson has this id. One from the owner's file is changed in that file.",
  );
}

async function put(store: Store, tx: Tx, lesson: Lesson, type: string, actor: string): Promise<SavedLesson> {
  const { id, severity, field = null, unless = null, source = null, redact = false } = lesson;
  const row = { ...lesson, field, unless, source, redact, revision: randomUUID().slice(0, 13), changedAt: tx.now };
  await saveSealed(store, tx, sealedLessons, row, { type, actor, data: { id, severity } });
  cachedLessons.forget(tx, "");
  return lessonOf(row);
}

export function addLesson(store: Store, lesson: Lesson, actor: string): Promise<SavedLesson> {
  return store.db.write(async (tx) => {
    if (await findLesson(tx.sql, lesson.id)) {
      throw new TripwireError("wrong_state", `A lesson named ${lesson.id} exists. Edit it, or pick another name.`);
    }
    if ((await tx.sql.$count(lessons)) >= MAX_LESSONS) {
      throw new TripwireError(
        "wrong_state",
        `At most ${MAX_LESSONS} lessons can be saved. Delete one, or put payees on the deny list.`,
      );
    }
    return put(store, tx, lesson, "lesson.added", actor);
  });
}

export function replaceLesson(store: Store, before: SavedLesson, after: Lesson, actor: string): Promise<SavedLesson> {
  return store.db.write(async (tx) => {
    await requireLesson(tx.sql, before.id, before.revision);
    await tx.sql.update(lessonRecords).set({ stalledAt: null }).where(eq(lessonRecords.id, before.id));
    return put(store, tx, { ...after, id: before.id }, "lesson.changed", actor);
  });
}

export function removeLesson({ db, ledger }: Store, lesson: SavedLesson, actor: string): Promise<void> {
  const { id } = lesson;
  return db.write(async (tx) => {
    await requireLesson(tx.sql, id, lesson.revision);
    await tx.sql.delete(lessons).where(eq(lessons.id, id));
    await tx.sql.delete(lessonRecords).where(eq(lessonRecords.id, id));
    cachedLessons.forget(tx, "");
    await ledger.sealRemoval(tx, sealedLessons, id, { type: "lesson.removed", actor, data: { id } });
  });
}
