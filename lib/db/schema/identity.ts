import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { sealed } from "@/lib/db/seal";

export const AUTHORITIES = ["triage", "operator"] as const;

/** From the least power to the most. Each may do all that the ones before it may. */
export const ROLES = ["viewer", "operator", "approver", "owner"] as const;

/** The first owner has a row only once something about them has changed, so read people through `lib/identity/people`. */
export const people = sqliteTable("people", {
  id: text("id").primaryKey(),
  name: text("name").notNull(),
  role: text("role", { enum: ROLES }).notNull(),
  /** The largest payment that an approver may approve. */
  limitMicros: integer("limit_micros"),
  /** Their passkey was enrolled under a quorum, which has yet to confirm that it is theirs. */
  unconfirmed: integer("unconfirmed", { mode: "boolean" }).notNull(),
  createdAt: integer("created_at").notNull(),
  removedAt: integer("removed_at"),
});

export const sealedPeople = sealed(people, "id");

/** Kept after its end, so that a late visitor can be told what became of it. */
export const invitations = sqliteTable("invitations", {
  digest: text("digest").primaryKey(),
  personId: text("person_id").notNull(),
  issuedBy: text("issued_by").notNull(),
  expiresAt: integer("expires_at").notNull(),
  ended: text("ended", { enum: ["used", "withdrawn"] }),
});

/** A change that waits for a quorum. `lib/approvals/proposals` gives the JSON its types. */
export const proposals = sqliteTable(
  "proposals",
  {
    id: text("id").primaryKey(),
    fingerprint: text("fingerprint").notNull(),
    change: text("change", { mode: "json" }).notNull(),
    summary: text("summary").notNull(),
    answers: text("answers", { mode: "json" }).notNull(),
    createdAt: integer("created_at").notNull(),
    expiresAt: integer("expires_at").notNull(),
    outcome: text("outcome", { enum: ["approved", "declined"] }),
  },
  (table) => [index("proposals_open").on(table.outcome, table.expiresAt)],
);

export const sealedProposals = sealed(proposals, "id");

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
    expiresAt: integer("expires_at"),
  },
  (table) => [index("agent_keys_in_force").on(table.revokedAt, table.agentId)],
);

export const sealedAgentKeys = sealed(agentKeys, "id");

/** A cookie counts only while its row is here. */
export const sessions = sqliteTable(
  "sessions",
  {
    id: text("id").primaryKey(),
    expiresAt: integer("expires_at").notNull(),
    /** What it was signed in with, unless that was a token. */
    passkeyId: text("passkey_id"),
  },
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
  /** Null for the first owner's. */
  personId: text("person_id"),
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
