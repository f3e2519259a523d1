import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { sealed } from "@/lib/db/seal";

export const AUTHORITIES = ["triage", "operator"] as const;

export const rateLimits = sqliteTable("rate_limits", {
  key: text("key").primaryKey(),
  endsAt: integer("ends_at").notNull(),
  count: integer("count").notNull(),
});

/** A key from the environment has a row only once the owner has revoked it or changed its authority. */
export const agentKeys = sqliteTable(
  "agent_keys",
  {
    id: text("id").primaryKey(),
    agentId: text("agent_id").notNull(),
    source: text("source", { enum: ["dashboard", "environment"] }).notNull(),
    /** Keyed with the root secret, so whoever can only write to the database cannot add a key. */
    digest: text("digest").notNull().unique(),
    /** The first characters, to tell keys apart. */
    hint: text("hint"),
    authority: text("authority", { enum: AUTHORITIES }),
    createdAt: integer("created_at").notNull(),
    revokedAt: integer("revoked_at"),
  },
  (table) => [index("agent_keys_in_force").on(table.revokedAt, table.agentId)],
);

export const sealedAgentKeys = sealed(agentKeys, "id");

/** A cookie counts only while its row is here. */
export const sessions = sqliteTable(
  "sessions",
  { id: text("id").primaryKey(), expiresAt: integer("expires_at").notNull() },
  (table) => [index("sessions_by_expiry").on(table.expiresAt)],
);

export const passkeys = sqliteTable("passkeys", {
  /** The authenticator's credential id, in base64url. */
  id: text("id").primaryKey(),
  name: text("name").notNull(),
  /** Where it was enrolled. A browser offers it only on that host name. */
  origin: text("origin").notNull(),
  publicKey: text("public_key").notNull(),
  transports: text("transports", { mode: "json" }).$type<string[]>().notNull(),
  counter: integer("counter").notNull(),
  createdAt: integer("created_at").notNull(),
  lastUsedAt: integer("last_used_at"),
});

export const sealedPasskeys = sealed(passkeys, "id", ["counter", "lastUsedAt"]);

export const passkeyChallenges = sqliteTable(
  "passkey_challenges",
  {
    /** Of the challenge together with what it was issued for. */
    digest: text("digest").primaryKey(),
    expiresAt: integer("expires_at").notNull(),
  },
  (table) => [index("passkey_challenges_by_expiry").on(table.expiresAt)],
);
