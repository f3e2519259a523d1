import { blob, index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** What agents sent and merchants answered. A payment holds only the digest. */
export const bodies = sqliteTable(
  "bodies",
  {
    sha256: text("sha256").primaryKey(),
    bytes: integer("bytes").notNull(),
    /** When it was last stored. Its age decides when it is pruned. */
    keptAt: integer("kept_at").notNull(),
    /** Small bodies are in this row. Others are files beside a local database, and pieces in a remote one. */
    place: text("place", { enum: ["row", "file", "pieces"] }).notNull(),
    data: blob("data", { mode: "buffer" }),
  },
  (table) => [index("bodies_by_age").on(table.keptAt, table.bytes)],
);

export const bodyPieces = sqliteTable(
  "body_pieces",
  {
    sha256: text("sha256").notNull(),
    startsAt: integer("starts_at").notNull(),
    data: blob("data", { mode: "buffer" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.sha256, table.startsAt] })],
);
