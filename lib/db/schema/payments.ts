import { sealed } from "@/lib/db/seal";
import type { Code, Tier } from "@/lib/ladder/codes";
import type { Intent } from "@/lib/ladder/intent";
import { isNotNull, sql } from "drizzle-orm";
import { check, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { policyVersions } from "./policy";

/** Every state of a payment: the status that its receipt shows, and the phase at which a worker takes it up. */
export const PAYMENT_STATES = {
  quoting: { status: "pending_network", phase: "quote" },
  sharing_review: { status: "pending_network", phase: "share_review" },
  checking: { status: "pending_network", phase: "check" },
  at_panel: { status: "pending_network", phase: "panel" },
  asking: { status: "pending_human", phase: "owner" },
  cleared: { status: "pending_network", phase: "start" },
  sending: { status: "paying", phase: "send" },
  at_bank: { status: "paying", phase: "done" },
  unknown: { status: "payment_unknown", phase: "confirm" },
  resending: { status: "payment_unknown", phase: "send" },
  collecting: { status: "approved", phase: "collect" },
  paid: { status: "approved", phase: "done" },
  marked_not_paid: { status: "blocked", phase: "confirm" },
  blocked: { status: "blocked", phase: "done" },
} as const;

type StoredState = (typeof PAYMENT_STATES)[keyof typeof PAYMENT_STATES];

const STATE_NAMES = Object.values(PAYMENT_STATES).map(({ status, phase }) => `'${status} ${phase}'`);

/** SQLite works it out from a sealed column, so it needs no seal of its own and cannot fall out of step. */
const derived = (expression: string) => [sql.raw(expression), { mode: "virtual" }] as const;

/** Queries spell it as its index does, so that SQLite knows the index applies. */
export const IS_SMALL_CHANGE_TO_STRANGER = sql`waiver = 'small_change' and not listed`;
export const IS_ASKED_AND_COUNTED = sql`planned_tier = 3 and counted_micros > 0`;

export const payments = sqliteTable(
  "payments",
  {
    /** The order of arrival: the sequence number of the payment's first ledger event. */
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    createdAt: integer("created_at").notNull(),
    agentId: text("agent_id").notNull(),
    /** Null once an ending has left the key free. The intent keeps it. */
    requestKey: text("request_key"),
    /** Supplier and reference: one invoice is one payment, whatever its request key. */
    invoiceKey: text("invoice_key"),
    kind: text("kind", { enum: ["purchase", "invoice"] }).notNull(),
    payee: text("payee").notNull(),
    payeeGroup: text("payee_group").notNull(),
    /** Whether the payee was listed or approved when the payment arrived. */
    listed: integer("listed", { mode: "boolean" }).notNull(),
    mandateId: text("mandate_id"),
    /** The agent's ceiling. */
    amountMicros: integer("amount_micros").notNull(),
    /** What counts against the limits now: reserved, paid or unknown. Zero once it cannot be paid. */
    countedMicros: integer("counted_micros").notNull(),
    costMicros: integer("cost_micros").notNull(),
    status: text("status").$type<StoredState["status"]>().notNull(),
    code: text("code").$type<Code>(),
    phase: text("phase").$type<StoredState["phase"]>().notNull(),
    plannedTier: integer("planned_tier").$type<Tier>().notNull(),
    decidedTier: integer("decided_tier").$type<Tier>(),
    decidedAt: integer("decided_at"),
    policyVersion: integer("policy_version")
      .notNull()
      .references(() => policyVersions.version),
    intent: text("intent", { mode: "json" }).$type<Intent>().notNull(),
    /** Steps, quote, prepared request and outcome. `lib/payments` owns its shape. */
    details: text("details", { mode: "json" }).notNull(),
    /** When a worker should next take it up; while one has it, the end of the lease. */
    dueAt: integer("due_at"),
    /** Rises with each claim and each change. A worker holding an older number may not write. */
    fence: integer("fence").notNull(),
    /** Why no worker has it: "time", "halt", or the id of the payment whose review it shares. */
    waitsOn: text("waits_on"),

    url: text("url").generatedAlwaysAs(...derived("intent ->> '$.url'")),
    contentSha256: text("content_sha256").generatedAlwaysAs(...derived("intent ->> '$.content.sha256'")),
    waiver: text("waiver").generatedAlwaysAs(...derived("details ->> '$.waiver'")),
    verdictKind: text("verdict_kind").generatedAlwaysAs(
      ...derived("iif(details ->> '$.verdict.of' = id, details ->> '$.verdict.kind', null)"),
    ),
    verdictRound: integer("verdict_round").generatedAlwaysAs(...derived("details ->> '$.verdict.round'")),
    verdictOf: text("verdict_of").generatedAlwaysAs(...derived("details ->> '$.verdict.of'")),
    /** Why it waits for the owner, once they have been alerted to it. */
    alertedFor: text("alerted_for").generatedAlwaysAs(
      ...derived("iif(details ->> '$.asking.alerted', details ->> '$.asking.reason', null)"),
    ),
    lastSentAt: integer("last_sent_at").generatedAlwaysAs(...derived("details ->> '$.sending.lastSentAt'")),
    resultState: text("result_state").generatedAlwaysAs(...derived("details ->> '$.result.state'")),
    txHash: text("tx_hash").generatedAlwaysAs(...derived("details ->> '$.result.txHash'")),
  },
  (table) => [
    check("payment_state", sql.raw(`status || ' ' || phase in (${STATE_NAMES.join(", ")})`)),
    check("payment_kind", sql`kind in ('purchase', 'invoice')`),
    check("payment_amounts", sql`amount_micros >= 0 and counted_micros >= 0 and cost_micros >= 0`),
    check("payment_tiers", sql`planned_tier between 0 and 3 and decided_tier between 0 and 3`),
    check("only_blocked_has_code", sql`(status = 'blocked') = (code is not null)`),
    check("blocked_counts_nothing", sql`status <> 'blocked' or counted_micros = 0`),
    check(
      "no_pass_no_payment",
      sql`status <> 'paying' or phase <> 'send' or coalesce(decided_tier, -1) >= planned_tier`,
    ),
    uniqueIndex("payments_by_request_key").on(table.requestKey, table.agentId).where(isNotNull(table.requestKey)),
    uniqueIndex("payments_by_invoice").on(table.invoiceKey).where(isNotNull(table.invoiceKey)),
    index("payments_by_time").on(table.createdAt),
    index("payments_by_agent").on(sql`${table.agentId} collate nocase`, table.createdAt),
    index("payments_by_payee").on(table.payeeGroup, table.createdAt),
    index("payments_by_status").on(table.status, table.createdAt),
    index("payments_by_charge")
      .on(table.payeeGroup, table.countedMicros, table.createdAt)
      .where(sql`${table.countedMicros} > 0`),
    index("payments_undecided")
      .on(sql`${table.agentId} collate nocase`, table.phase)
      .where(sql`${table.decidedAt} is null`),
    index("payments_by_mandate").on(table.mandateId).where(isNotNull(table.mandateId)),
    index("payments_small_change").on(table.seq, table.payee).where(IS_SMALL_CHANGE_TO_STRANGER),
    index("payments_asked").on(table.payeeGroup, table.createdAt).where(IS_ASKED_AND_COUNTED),
    index("payments_giving_verdicts").on(table.verdictKind, table.verdictRound).where(isNotNull(table.verdictKind)),
    index("payments_by_verdict").on(table.verdictOf, table.countedMicros).where(isNotNull(table.verdictOf)),
    index("payments_due").on(table.dueAt).where(isNotNull(table.dueAt)),
    index("payments_waiting").on(table.waitsOn).where(isNotNull(table.waitsOn)),
  ],
);

export const sealedPayments = sealed(payments, "id", ["dueAt", "fence", "waitsOn"], { details: "story" });

/** Running totals of `counted_micros`. One is made when a limit first asks for it, and kept exact from then on. */
export const spendCounters = sqliteTable(
  "spend_counters",
  {
    /** An agent's id as `foldAgentId` gives it, or "" for all agents. */
    agent: text("agent").notNull(),
    target: text("target").notNull(),
    endsAt: integer("ends_at").notNull(),
    startsAt: integer("starts_at").notNull(),
    micros: integer("micros").notNull(),
    count: integer("count").notNull(),
  },
  (table) => [primaryKey({ columns: [table.agent, table.target, table.endsAt, table.startsAt] })],
);

/** Sums for the dashboard and statements, so that neither reads through history. */
export const tallies = sqliteTable(
  "tallies",
  {
    name: text("name").notNull(),
    /** The start of the day or month, or 0 for all time. */
    bucket: integer("bucket").notNull(),
    key: text("key").notNull(),
    micros: integer("micros").notNull(),
    count: integer("count").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.name, table.bucket, table.key] }),
    index("tallies_top_payees")
      .on(table.bucket, table.micros)
      .where(sql`${table.name} = 'payee_month'`),
  ],
);

/** What the payments to one registrable domain or wallet add up to. `lib/ladder/history.ts` owns the shape. */
export const payeeHistories = sqliteTable("payee_histories", {
  payeeGroup: text("payee_group").primaryKey(),
  history: text("history", { mode: "json" }).notNull(),
});

/** What the panel and the owner have said about a payee. `lib/ladder/calibration.ts` owns the shape. */
export const payeeTrust = sqliteTable("payee_trust", {
  payeeGroup: text("payee_group").primaryKey(),
  trust: text("trust", { mode: "json" }).notNull(),
});

export const sealedPayeeTrust = sealed(payeeTrust, "payeeGroup");

/** Payees that became known when the owner approved a payment or registered a supplier. */
export const approvedPayees = sqliteTable("approved_payees", {
  seq: integer("seq").primaryKey({ autoIncrement: true }),
  payee: text("payee").notNull().unique(),
  name: text("name").notNull(),
  approvedAt: integer("approved_at").notNull(),
});

export const sealedApprovedPayees = sealed(approvedPayees, "payee");

/** Gateway calls without a key whose answer has not been handed over whole. A repeat of one joins its payment. */
export const openCalls = sqliteTable(
  "open_calls",
  {
    paymentId: text("payment_id").primaryKey(),
    /** Of the agent, method, URL and body. */
    fingerprint: text("fingerprint").notNull(),
    /** The process that a caller is connected to, and the end of its lease. Null when no caller is. */
    holder: text("holder"),
    heldUntil: integer("held_until"),
    /** When a caller was first given a refusal or a failed answer. */
    failedAt: integer("failed_at"),
  },
  (table) => [index("open_calls_by_fingerprint").on(table.fingerprint)],
);
