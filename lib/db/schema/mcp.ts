import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The key made for a `tripwire_pay` call that brought none, kept until the caller has had its answer. */
export const unansweredCalls = sqliteTable(
  "unanswered_calls",
  {
    /** Of the agent and its whole intent. */
    digest: text("digest").primaryKey(),
    requestKey: text("request_key").notNull(),
    /** The call whose answer ends the row. Null once that call is cancelled. */
    awaitedBy: text("awaited_by"),
    expiresAt: integer("expires_at").notNull(),
  },
  (table) => [index("unanswered_calls_by_expiry").on(table.expiresAt)],
);
