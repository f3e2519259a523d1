import { sealed } from "@/lib/db/seal";
import type { Policy } from "@/lib/ladder/policy";
import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The highest version is in force. */
export const policyVersions = sqliteTable("policy_versions", {
  version: integer("version").primaryKey({ autoIncrement: true }),
  at: integer("at").notNull(),
  by: text("by").notNull(),
  /** "default" and "file" come from a start; anything else the owner applied, and it wins over the file. */
  source: text("source", { enum: ["default", "file", "applied", "rollback"] }).notNull(),
  policy: text("policy", { mode: "json" }).$type<Policy>().notNull(),
  /** The owner's own sentence for each rule that has one, by the rule's key. */
  sentences: text("sentences", { mode: "json" }).$type<Record<string, string>>().notNull(),
});

export const sealedPolicyVersions = sealed(policyVersions, "version");

export const mandates = sqliteTable(
  "mandates",
  {
    id: text("id").primaryKey(),
    agentId: text("agent_id").notNull(),
    task: text("task").notNull(),
    maxMicros: integer("max_micros").notNull(),
    /** Null allows any payee. */
    payees: text("payees", { mode: "json" }).$type<string[]>(),
    createdAt: integer("created_at").notNull(),
    expiresAt: integer("expires_at").notNull(),
    revokedAt: integer("revoked_at"),
  },
  (table) => [index("mandates_by_agent").on(sql`${table.agentId} collate nocase`, table.expiresAt)],
);

export const sealedMandates = sealed(mandates, "id");

/** A draft as the owner was shown it. It can be applied only on top of the version it was made against. */
export const policyPreviews = sqliteTable(
  "policy_previews",
  {
    id: text("id").primaryKey(),
    createdAt: integer("created_at").notNull(),
    baseVersion: integer("base_version").notNull(),
    policy: text("policy", { mode: "json" }).$type<Policy>().notNull(),
    sentences: text("sentences", { mode: "json" }).$type<Record<string, string>>().notNull(),
    /** Where it came from and what was left out. `lib/policy/previews.ts` owns the shape. */
    account: text("account", { mode: "json" }).notNull(),
  },
  (table) => [index("policy_previews_by_time").on(table.createdAt)],
);

/** The one draft that runs beside the live policy. */
export const policyShadow = sqliteTable("policy_shadow", {
  id: text("id").primaryKey(),
  startedAt: integer("started_at").notNull(),
  /** Payments that arrive after this ledger event are compared. */
  afterSeq: integer("after_seq").notNull(),
  baseVersion: integer("base_version").notNull(),
  policy: text("policy", { mode: "json" }).$type<Policy>().notNull(),
  sentences: text("sentences", { mode: "json" }).$type<Record<string, string>>().notNull(),
});
