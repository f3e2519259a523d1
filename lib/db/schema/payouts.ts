import { isNotNull, sql } from "drizzle-orm";
import {
  check,
  type CheckBuilder,
  index,
  integer,
  type SQLiteColumn,
  sqliteTable,
  text,
  uniqueIndex,
} from "drizzle-orm/sqlite-core";
import { sealed } from "@/lib/db/seal";
import type { Currency, Money } from "@/lib/core/money/currency";

const currency = (name: string) => text(name).$type<Currency>().notNull();

/** Holds a column to the values that its type lists. */
export function checkEnum(name: string, column: Pick<SQLiteColumn, "name" | "enumValues">): CheckBuilder {
  const values = column.enumValues?.map((value) => `'${value}'`).join(", ");
  return check(name, sql.raw(`${column.name} in (${values})`));
}

const incidentId = () => text("incident_id").references(() => incidents.id);

/** Where money goes. The fingerprint pins the account, which the bank lets change under one id. */
const bankTerms = () => ({
  beneficiaryId: text("beneficiary_id").notNull(),
  method: text("method", { enum: ["LOCAL", "SWIFT"] }).notNull(),
  bankFingerprint: text("bank_fingerprint").notNull(),
  account: text("account").notNull(),
});

/** Who allowed a transfer or a conversion. */
const approval = () => ({
  /** Unique, so that one approval makes one order. It is the fingerprint of what was approved; release 0.1.0 drew it at random. */
  approvalNonce: text("approval_nonce").notNull().unique(),
  authority: text("authority", { enum: ["ladder", "policy", "owner"] }).notNull(),
  approvedBy: text("approved_by").notNull(),
  reason: text("reason"),
});

const request = () => ({
  requestId: text("request_id").notNull().unique(),
  /** Calls that may have reached the bank and were never answered. */
  openSends: integer("open_sends").notNull().default(0),
  firstSentAt: integer("first_sent_at"),
  lastSentAt: integer("last_sent_at"),
  /** Why it was given up. */
  endedBecause: text("ended_because"),
});

export const suppliers = sqliteTable(
  "suppliers",
  {
    payee: text("payee").primaryKey(),
    name: text("name").notNull(),
    currency: currency("currency"),
    ...bankTerms(),
    /** The same for every beneficiary id of one account. Null if it was registered by release 0.1.0. */
    accountKey: text("account_key"),
    /** What the bank is told that its transfers are for. Null means professional services. */
    transferReason: text("transfer_reason"),
    registeredAt: integer("registered_at").notNull(),
  },
  (table) => [index("suppliers_by_account").on(table.accountKey), checkEnum("supplier_method", table.method)],
);

export const sealedSuppliers = sealed(suppliers, "payee");

/** Every invoice that reached the price check, so that a similar one is noticed while both are still undecided. */
export const invoiceSightings = sqliteTable(
  "invoice_sightings",
  {
    seq: integer("seq").primaryKey(),
    paymentId: text("payment_id").notNull().unique(),
    payee: text("payee").notNull(),
    reference: text("reference").notNull(),
    amountMinor: integer("amount_minor").notNull(),
    currency: currency("currency"),
    at: integer("at").notNull(),
  },
  (table) => [index("sightings_by_amount").on(table.payee, table.currency, table.amountMinor, table.at)],
);

export const sealedInvoiceSightings = sealed(invoiceSightings, "paymentId");

/** One invoice, from its first transfer to its certificate. */
export const incidents = sqliteTable(
  "incidents",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    /** No foreign key: the demo's reset clears payments, and keeps incidents whose transfers are at a real bank. */
    paymentId: text("payment_id").notNull().unique(),
    createdAt: integer("created_at").notNull(),
    payee: text("payee").notNull(),
    supplierName: text("supplier_name").notNull(),
    reference: text("reference").notNull(),
    /** The reference without case or punctuation. */
    referenceKey: text("reference_key").notNull(),
    amountMinor: integer("amount_minor").notNull(),
    currency: currency("currency"),
    /** In dollars, at the rate that the ladder checked. */
    valueMicros: integer("value_micros").notNull(),
    ...bankTerms(),
    state: text("state", { enum: ["open", "escalated", "closed", "withdrawn", "written_off"] }).notNull(),
    escalation: text("escalation", { mode: "json" }).$type<{ by: string; reason: string; at: number }>(),
    /** `lib/payouts/decide/evidence.ts` owns the shape. */
    evidence: text("evidence", { mode: "json" }).$type<Record<string, boolean>>().notNull(),
    deferredUntil: integer("deferred_until"),
    /** The latest decision and events, for lists. No action reads it. */
    summary: text("summary", { mode: "json" }),
    needsOwner: integer("needs_owner", { mode: "boolean" }).notNull().default(false),
    /** Whether a replacement has ever been refused. */
    heldBack: integer("held_back", { mode: "boolean" }).notNull().default(false),
    /** When an agent last assessed it, so that a run which is cut short is continued by the next. */
    workedAt: integer("worked_at"),
    dueAt: integer("due_at"),
  },
  (table) => [
    uniqueIndex("one_incident_per_invoice")
      .on(table.payee, table.referenceKey)
      .where(sql`${table.state} <> 'withdrawn'`),
    index("incidents_by_reference").on(table.payee, table.referenceKey),
    index("incidents_by_state").on(table.state),
    index("incidents_by_need").on(table.needsOwner),
    index("incidents_due").on(table.dueAt).where(isNotNull(table.dueAt)),
    checkEnum("incident_state", table.state),
    checkEnum("incident_method", table.method),
    check("incident_amounts", sql`amount_minor > 0 and value_micros > 0`),
    check("only_escalated_has_escalation", sql`(state = 'escalated') = (escalation is not null)`),
  ],
);

export const sealedIncidents = sealed(incidents, "id", ["summary", "needsOwner", "heldBack", "workedAt", "dueAt"]);

export interface OtherTerms {
  shortReference: string;
  status: string;
  amount: Money;
  valueMicros: number;
  toOtherAccount: boolean;
}

/** One try at paying an invoice: one request id, and at most one transfer. */
export const attempts = sqliteTable(
  "payout_attempts",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    incidentId: incidentId().notNull(),
    createdAt: integer("created_at").notNull(),
    state: text("state", { enum: ["intent", "live", "paid", "dead", "abandoned"] }).notNull(),
    amountMinor: integer("amount_minor").notNull(),
    currency: currency("currency"),
    ...bankTerms(),
    ...approval(),
    ...request(),
    transferId: text("transfer_id").unique(),
    shortReference: text("short_reference"),
    bankStatus: text("bank_status"),
    bankUpdatedAt: integer("bank_updated_at"),
    /** When Tripwire first saw that status. */
    statusSince: integer("status_since"),
    failureCode: text("failure_code"),
    feeMinor: integer("fee_minor").notNull().default(0),
    /** Fixed with the request id, so that every send is the same request. */
    transferReason: text("transfer_reason"),
    swiftCharges: text("swift_charges").$type<"PAYER" | "SHARED">(),
    /** What the bank holds under the request id, where that is not what was asked for. */
    otherTerms: text("other_terms", { mode: "json" }).$type<OtherTerms[]>(),
  },
  (table) => [
    uniqueIndex("one_open_attempt")
      .on(table.incidentId)
      .where(sql`${table.state} in ('intent', 'live', 'paid')`),
    index("attempts_by_incident").on(table.incidentId),
    index("attempts_by_state").on(table.state),
    checkEnum("attempt_state", table.state),
    checkEnum("attempt_method", table.method),
    checkEnum("attempt_authority", table.authority),
    check("attempt_amounts", sql`amount_minor > 0 and open_sends >= 0`),
    check("confirmed_has_transfer", sql`state = 'abandoned' or (state = 'intent') = (transfer_id is null)`),
    check("only_the_bank_says_paid", sql`state <> 'paid' or bank_status is 'PAID'`),
    check("only_cancelled_is_dead", sql`state <> 'dead' or bank_status is 'CANCELLED'`),
    check("abandoned_attempt_says_why", sql`state <> 'abandoned' or ended_because is not null`),
  ],
);

export const sealedAttempts = sealed(attempts, "id");

export const conversions = sqliteTable(
  "payout_conversions",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    incidentId: incidentId().notNull(),
    /** The failed attempt whose replacement this pays for. */
    attemptId: text("attempt_id")
      .references(() => attempts.id)
      .notNull(),
    createdAt: integer("created_at").notNull(),
    state: text("state", { enum: ["intent", "booked", "settled", "cancelled", "abandoned"] }).notNull(),
    buyMinor: integer("buy_minor").notNull(),
    buyCurrency: currency("buy_currency"),
    sellMinor: integer("sell_minor").notNull(),
    sellCurrency: currency("sell_currency"),
    rate: text("rate").notNull(),
    /** The bank would book one quote twice. */
    quoteId: text("quote_id").notNull().unique(),
    quoteExpiresAt: integer("quote_expires_at").notNull(),
    ...approval(),
    ...request(),
    bankId: text("bank_id"),
    bankStatus: text("bank_status"),
  },
  (table) => [
    uniqueIndex("one_conversion_per_replacement")
      .on(table.attemptId)
      .where(sql`${table.state} in ('intent', 'booked', 'settled')`),
    index("conversions_by_incident").on(table.incidentId),
    index("conversions_by_attempt").on(table.attemptId),
    index("conversions_by_state").on(table.state),
    checkEnum("conversion_state", table.state),
    checkEnum("conversion_authority", table.authority),
    check("conversion_amounts", sql`buy_minor > 0 and sell_minor >= 0 and open_sends >= 0`),
    check("booked_has_bank_id", sql`state = 'abandoned' or (state = 'intent') = (bank_id is null)`),
    check("abandoned_conversion_says_why", sql`state <> 'abandoned' or ended_because is not null`),
  ],
);

export const sealedConversions = sealed(conversions, "id");

/** The latest quote that the owner was shown for an incident. Only that one can be approved. */
export const fundingQuotes = sqliteTable("funding_quotes", {
  incidentId: incidentId().primaryKey(),
  quote: text("quote", { mode: "json" }).notNull(),
  fetchedAt: integer("fetched_at").notNull(),
});

export const sealedFundingQuotes = sealed(fundingQuotes, "incidentId");

export const certificates = sqliteTable(
  "payout_certificates",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    incidentId: incidentId().notNull(),
    issuedAt: integer("issued_at").notNull(),
    tookMs: integer("took_ms").notNull(),
    /** `lib/payouts/reconcile/certificate.ts` owns the shape. */
    body: text("body", { mode: "json" }).notNull(),
    signature: text("signature").notNull(),
    revokedAt: integer("revoked_at"),
    revokedBecause: text("revoked_because"),
  },
  (table) => [
    index("certificates_by_incident").on(table.incidentId),
    check("revoked_says_why", sql`(revoked_at is null) = (revoked_because is null)`),
  ],
);

export const sealedCertificates = sealed(certificates, "id");

/** Webhooks already taken, so that a redelivery does nothing. */
export const bankEvents = sqliteTable(
  "bank_events",
  {
    id: text("id").primaryKey(),
    name: text("name").notNull(),
    incidentId: incidentId(),
    outcome: text("outcome").notNull(),
    receivedAt: integer("received_at").notNull(),
  },
  (table) => [index("bank_events_by_incident").on(table.incidentId)],
);

export const sealedBankEvents = sealed(bankEvents, "id");

/** Running totals for the board. */
export const payoutTotals = sqliteTable("payout_totals", {
  name: text("name", { enum: ["incidents", "certified", "refused", "heldBackMicros", "autoReplaced"] }).primaryKey(),
  value: integer("value").notNull(),
});

/** Those whose rows name their incident. A table comes after those that it refers to. */
export const SEALED_BY_INCIDENT = [
  sealedAttempts,
  sealedConversions,
  sealedFundingQuotes,
  sealedCertificates,
  sealedBankEvents,
];

export const SEALED_PAYOUT_TABLES = [sealedSuppliers, sealedInvoiceSightings, sealedIncidents, ...SEALED_BY_INCIDENT];
