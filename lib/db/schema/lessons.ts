import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { sealed } from "@/lib/db/seal";

export const lessons = sqliteTable("lessons", {
  id: text("id").primaryKey(),
  tool: text("tool").notNull(),
  field: text("field"),
  pattern: text("pattern").notNull(),
  unless: text("unless"),
  severity: text("severity", { enum: ["block", "ask", "remind"] }).notNull(),
  lesson: text("lesson").notNull(),
  source: text("source"),
  redact: integer("redact", { mode: "boolean" }).notNull(),
  /** New with every save, which is how other instances notice one. */
  revision: text("revision").notNull(),
  changedAt: integer("changed_at").notNull(),
});

export const sealedLessons = sealed(lessons, "id");

/** Bookkeeping for saved lessons and those in the owner's file. It decides nothing, and holds no matched text. */
export const lessonRecords = sqliteTable("lesson_records", {
  id: text("id").primaryKey(),
  fired: integer("fired").notNull().default(0),
  lastFiredAt: integer("last_fired_at"),
  stalledAt: integer("stalled_at"),
});
