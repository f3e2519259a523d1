import { isNotNull, isNull, sql } from "drizzle-orm";
import { check, index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { sealed } from "@/lib/db/seal";
import { attempts, checkEnum, incidents } from "./payouts";

const incidentId = () => text("incident_id").references(() => incidents.id);

/** What suppliers wrote. Only a person and the quarantined reader see the text. */
export const supplierMessages = sqliteTable(
  "supplier_messages",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    incidentId: incidentId().notNull(),
    receivedAt: integer("received_at").notNull(),
    sender: text("sender"),
    replyTo: text("reply_to"),
    subject: text("subject"),
    text: text("text").notNull(),
    /** Of the four fields above, so that one message added twice is one row. */
    digest: text("digest").notNull(),
    /** Null while unread. `lib/payouts/suppliers/inbox/reader.ts` owns the shape. */
    reading: text("reading", { mode: "json" }),
  },
  (table) => [
    uniqueIndex("one_copy_of_a_message").on(table.incidentId, table.digest),
    index("unread_messages").on(table.incidentId).where(isNull(table.reading)),
  ],
);

export const sealedSupplierMessages = sealed(supplierMessages, "id");

export const DRAFT_KINDS = ["send_status", "send_proof", "request_correction"] as const;

export const supplierDrafts = sqliteTable(
  "supplier_drafts",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    incidentId: incidentId().notNull(),
    /** The transfer that it speaks of. */
    attemptId: text("attempt_id")
      .references(() => attempts.id)
      .notNull(),
    createdAt: integer("created_at").notNull(),
    kind: text("kind", { enum: DRAFT_KINDS }).notNull(),
    by: text("by").notNull(),
    words: text("words").notNull(),
    facts: text("facts", { mode: "json" }).$type<string[]>().notNull(),
    state: text("state", { enum: ["waiting", "sent", "discarded"] }).notNull(),
  },
  (table) => [
    index("drafts_by_incident").on(table.incidentId),
    index("drafts_by_attempt").on(table.attemptId),
    checkEnum("draft_kind", table.kind),
    checkEnum("draft_state", table.state),
  ],
);

export const sealedSupplierDrafts = sealed(supplierDrafts, "id");

export const agentRuns = sqliteTable(
  "agent_runs",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    startedAt: integer("started_at").notNull(),
    brief: text("brief", { enum: ["work", "adversary"] }).notNull(),
    startedBy: text("started_by", { enum: ["owner", "bank_event"] }).notNull(),
    /** Null when it may work every incident. */
    incidentId: incidentId(),
    actor: text("actor").notNull(),
    state: text("state", { enum: ["running", "finished", "step_limit", "cancelled", "failed"] }).notNull(),
    /** The agent's closing words, or why it failed. */
    report: text("report"),
    /** Null once it has ended. */
    leaseUntil: integer("lease_until"),
    stopAsked: integer("stop_asked", { mode: "boolean" }).notNull().default(false),
  },
  (table) => [
    uniqueIndex("one_run_at_a_time")
      .on(table.state)
      .where(sql`${table.state} = 'running'`),
    index("runs_by_incident").on(table.incidentId),
    index("runs_by_brief").on(table.brief, table.startedBy),
    index("runs_by_lease").on(table.leaseUntil).where(isNotNull(table.leaseUntil)),
    checkEnum("run_state", table.state),
    check("only_running_holds_lease", sql`(state = 'running') = (lease_until is not null)`),
  ],
);

export const sealedAgentRuns = sealed(agentRuns, "id", ["leaseUntil", "stopAsked"]);

/** A run's transcript, for the console. The ledger has its own record of every call that matters. */
export const agentSteps = sqliteTable(
  "agent_steps",
  {
    seq: integer("seq").primaryKey(),
    runId: text("run_id")
      .notNull()
      .references(() => agentRuns.id),
    /** `lib/payouts/agent/loop.ts` owns the shape. */
    step: text("step", { mode: "json" }).notNull(),
  },
  (table) => [index("steps_by_run").on(table.runId)],
);

/** Incidents that the agent is about to be woken for. */
export const pendingWakes = sqliteTable("pending_wakes", {
  incidentId: incidentId().primaryKey(),
  dueAt: integer("due_at").notNull(),
  causes: text("causes", { mode: "json" }).$type<string[]>().notNull(),
});

export const SEALED_PAYOUT_AGENT_TABLES = [sealedSupplierMessages, sealedSupplierDrafts, sealedAgentRuns];
