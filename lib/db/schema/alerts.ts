import { isNotNull } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Where alerts go, and how the last one fared. The two webhooks come from settings, so their rows hold only the latter. */
export const alertChannels = sqliteTable("alert_channels", {
  id: text("id").primaryKey(),
  type: text("type", { enum: ["chat", "events", "email", "push"] }).notNull(),
  personId: text("person_id"),
  label: text("label"),
  /** An email address, or a browser's push subscription. */
  address: text("address", { mode: "json" }),
  topics: text("topics", { mode: "json" }).$type<string[]>(),
  lastSentAt: integer("last_sent_at"),
  lastFailedAt: integer("last_failed_at"),
  /** Null while its last delivery went well. */
  lastError: text("last_error"),
  /** When its address stopped existing. Nothing more is sent to it. */
  goneAt: integer("gone_at"),
  /** The last ledger event that the event webhook has taken. */
  cursor: integer("cursor"),
  /** When the event webhook may next be called; while a process calls it, the end of the lease. */
  dueAt: integer("due_at"),
});

/** News that has been told, and is not told again until then. */
export const alertQuiet = sqliteTable("alert_quiet", {
  key: text("key").primaryKey(),
  until: integer("until").notNull(),
});

/** One message on its way to one channel. */
export const outbox = sqliteTable(
  "outbox",
  {
    seq: integer("seq").primaryKey(),
    /** Alerts with one key share a message, and no second one leaves before `quietUntil`. */
    dedupeKey: text("dedupe_key").notNull().unique(),
    quietUntil: integer("quiet_until").notNull(),
    channelId: text("channel_id").notNull().default("chat"),
    /** The latest of the `count` alerts that it stands for. */
    alert: text("alert", { mode: "json" }).notNull(),
    count: integer("count").notNull().default(1),
    attempts: integer("attempts").notNull(),
    /** Null once sent or given up. */
    dueAt: integer("due_at"),
    /** Null while a try is under way. */
    lastError: text("last_error"),
  },
  (table) => [index("outbox_due").on(table.dueAt).where(isNotNull(table.dueAt))],
);
