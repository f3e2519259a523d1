import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { sealed } from "@/lib/db/seal";

/** Holds one row while Tripwire is halted. */
export const halts = sqliteTable("halts", {
  id: integer("id").primaryKey(),
  reason: text("reason").notNull(),
  by: text("by").notNull(),
  at: integer("at").notNull(),
});

export const sealedHalts = sealed(halts, "id");

export const agentStandings = sqliteTable("agent_standings", {
  agentId: text("agent_id").primaryKey(),
  pausedAt: integer("paused_at"),
  pauseReason: text("pause_reason"),
  /** When the owner last reported one of its payments. */
  reportedAt: integer("reported_at"),
  lastSeenAt: integer("last_seen_at"),
  /** The last hour's spend and blocks, for the breakers. */
  recent: text("recent", { mode: "json" }),
});

export const sealedAgentStandings = sealed(agentStandings, "agentId", ["lastSeenAt", "recent"]);
