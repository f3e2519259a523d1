import { z } from "zod";
import { isoTimeOrNull } from "@/lib/core/time";
import { optional, strictObject } from "@/lib/core/validation";
import { serverLessonsFile } from "@/lib/config/lessons";
import { route } from "@/lib/http/route";
import { intentRequestSchema } from "@/lib/ladder/intent";
import { listLessons, tryLessons } from "@/lib/lessons/book/listing";
import { addLesson, parsePaymentLesson, removeLesson, replaceLesson, requireLesson } from "@/lib/lessons/book/saved";
import { forListing, SEVERITIES } from "@/lib/lessons/lesson";
import { parsePayee } from "@/lib/screening/payee";

const severity = z.enum(SEVERITIES);
const time = z.iso.datetime().nullable();

/** Only the shape. What each value must be is left to the validator that the hook uses too. */
const fields = {
  tool: optional(z.string()).describe("A regular expression that matches tripwire_pay, which is the default."),
  field: optional(z.string()).describe("The intent's field to test. Every text in it, unless given."),
  pattern: z.string().describe("A regular expression, in any case."),
  unless: optional(z.string()).describe("If this matches too, the lesson stays quiet."),
  severity,
  lesson: z.string().describe("What the agent and the receipt are told."),
  source: optional(z.string()).describe("Where it was learned."),
  redact: optional(z.boolean()).describe("The matched text is neither shown nor kept."),
};
const lessonSchema = z.object({ id: z.string(), ...fields });

const revision = optional(z.string().max(40)).describe("As it was listed. A lesson that has changed since is refused.");

const trialSchema = z.object({
  outcome: z.enum([...SEVERITIES, "none"]),
  fired: z.array(
    z.object({ id: z.string(), severity, lesson: z.string(), source: z.string().optional(), matched: z.string() }),
  ),
});

export type LessonTrial = z.infer<typeof trialSchema>;

export const getLessons = route("GET /api/lessons", {
  summary: "List the lessons that payments are tested against",
  access: "viewer",
  query: strictObject({ cursor: z.coerce.number().int().min(0).optional() }),
  response: z.object({
    lessons: z.array(
      lessonSchema.extend({
        origin: z.enum(["dashboard", "file"]),
        revision: z.string().optional(),
        fired: z.number(),
        lastFiredAt: time,
        stalledAt: time,
        advice: z.enum(["promote", "retire"]).nullable(),
      }),
    ),
    nextCursor: z.string().nullable(),
    problems: z.array(z.string()),
  }),
  async handle({ runtime, query }) {
    const page = await listLessons(runtime, serverLessonsFile(runtime.config.environment), query.cursor);
    const lessons = page.lessons.map((lesson) => ({
      ...forListing(lesson),
      lastFiredAt: isoTimeOrNull(lesson.lastFiredAt),
      stalledAt: isoTimeOrNull(lesson.stalledAt),
    }));
    return { ...page, lessons };
  },
});

export const postLesson = route("POST /api/lessons", {
  summary: "Save a lesson",
  access: "owner",
  status: 201,
  body: strictObject(lessonSchema.shape),
  response: lessonSchema,
  terms: ({ body }) => parsePaymentLesson(body),
  // Agents read its words as the owner's own, and what it redacts is hidden from the models and the owner.
  loosens: { action: "lesson.add" },
  async handle({ runtime, caller, terms: lesson }) {
    await addLesson(runtime, lesson, caller.id);
    return forListing(lesson);
  },
});

export const patchLesson = route("PATCH /api/lessons/:id", {
  summary: "Change a saved lesson; an empty text clears a field",
  access: "owner",
  body: strictObject({ ...z.object(fields).partial().shape, revision }),
  response: lessonSchema,
  async terms({ runtime, params, body: { revision, ...body } }) {
    const before = await requireLesson(runtime.db.read, params.id, revision);
    return { before, after: parsePaymentLesson({ ...before, ...body }) };
  },
  loosens: { action: "lesson.change" },
  async handle({ runtime, caller, terms: { before, after } }) {
    await replaceLesson(runtime, before, after, caller.id);
    return forListing(after);
  },
});

export const deleteLesson = route("DELETE /api/lessons/:id", {
  summary: "Delete a saved lesson",
  access: "owner",
  status: 204,
  query: z.object({ revision }),
  terms: ({ runtime, params, query }) => requireLesson(runtime.db.read, params.id, query.revision),
  loosens: { action: "lesson.remove" },
  async handle({ runtime, caller, terms: lesson }) {
    await removeLesson(runtime, lesson, caller.id);
  },
});

export const postLessonTrial = route("POST /api/lesson-trials", {
  summary: "See which lessons some or all of an intent would fire, storing nothing",
  access: "owner",
  loosens: false,
  body: strictObject(intentRequestSchema.partial().shape),
  response: trialSchema,
  async handle({ runtime, body }): Promise<LessonTrial> {
    const parsed = parsePayee(body.payee ?? "", runtime.privateHosts);
    // A real payment always has a method, and a pattern can match it.
    const intent = { ...body, method: body.method ?? "GET", payee: "payee" in parsed ? parsed.payee.id : body.payee };
    const fired = await tryLessons(runtime, serverLessonsFile(runtime.config.environment), intent);
    return { outcome: fired[0]?.severity ?? "none", fired };
  },
});
