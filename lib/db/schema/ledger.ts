import { isNotNull } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Triggers, made by a migration, refuse every change but an append. */
export const ledgerEvents = sqliteTable(
  "ledger_events",
  {
    seq: integer("seq").primaryKey(),
    at: integer("at").notNull(),
    type: text("type").notNull(),
    actor: text("actor").notNull(),
    /** Groups the events of one matter that spans several rows, such as a payout incident. */
    topic: text("topic"),
    /** `table:key` of the row that changed, or `table:*` when the table was emptied. */
    subject: text("subject"),
    /** Of that row as the event left it. Null when the event removed it. */
    digest: text("digest"),
    /** JSON, kept as text because the hash covers these exact characters. */
    data: text("data").notNull(),
    hash: text("hash").notNull(),
  },
  (table) => [
    index("ledger_by_subject").on(table.subject).where(isNotNull(table.subject)),
    index("ledger_by_topic").on(table.topic).where(isNotNull(table.topic)),
  ],
);

/** Small facts about the database itself, such as whether it holds demo or live data. */
export const meta = sqliteTable("meta", {
  name: text("name").primaryKey(),
  value: text("value").notNull(),
});

/** The row of `meta` that says how far into the ledger `search_index` reaches. Without it, the index is built again. */
export const SEARCH_PLACE = "search index";
