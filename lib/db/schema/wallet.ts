import { isNotNull, sql } from "drizzle-orm";
import { check, index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** What the wallet has signed and the chain has yet to show in a final block. */
export const authorizations = sqliteTable(
  "authorizations",
  {
    paymentId: text("payment_id").primaryKey(),
    network: text("network").notNull(),
    ref: text("ref").notNull(),
    payTo: text("pay_to", { mode: "json" }).$type<string[]>().notNull(),
    maxMicros: integer("max_micros").notNull(),
    signedAt: integer("signed_at").notNull(),
    validUntil: integer("valid_until").notNull(),
    /** When to look it up next. Null once a lookup has had the last word. */
    dueAt: integer("due_at"),
    /** The transaction that its payment was last confirmed with. */
    bookedTxHash: text("booked_tx_hash"),
  },
  (table) => [
    index("authorizations_by_ref").on(table.network, table.ref),
    index("authorizations_by_expiry").on(table.validUntil),
  ],
);

/** How far each account's chain has been read. */
export const walletAccounts = sqliteTable("wallet_accounts", {
  /** Its network, token and address. */
  id: text("id").primaryKey(),
  network: text("network").notNull(),
  /** When a process last set out to read it, and the end of that process's lease. */
  triedAt: integer("tried_at").notNull(),
  heldUntil: integer("held_until").notNull(),
  firstTriedAt: integer("first_tried_at"),
  /** Why the last try gave no balance. */
  problem: text("problem"),
  cursor: text("cursor"),
  finalAt: integer("final_at"),
  /** Where its books begin, by the chain's clock, and when that was first read, by ours. */
  openedAt: integer("opened_at"),
  watchedAt: integer("watched_at"),
  /** The last transfer that the opening readings brought, which was made before anyone watched. */
  openingSeq: integer("opening_seq"),
  /** The opening balance and every final transfer. Null until a reading has reached the present. */
  finalMicros: integer("final_micros"),
  balanceMicros: integer("balance_micros"),
  readAt: integer("read_at"),
  /** The cursor when the transfers last added up to the balance. Readings go back to it while they do not. */
  tiedCursor: text("tied_cursor"),
  untiedSince: integer("untied_since"),
  rereadAt: integer("reread_at"),
  /** The owner has been told that it is under `lowBalanceUsd`. */
  isLow: integer("is_low", { mode: "boolean" }).notNull().default(false),
});

export const TRANSFER_KINDS = [
  "unmatched",
  "payment",
  "fee",
  "deposit",
  "refund",
  "unexplained",
  "own",
  /** It left with no receipt before Tripwire watched. */
  "earlier",
  /** No transfer at all: by this much the balance differs from what the transfers add up to. */
  "difference",
] as const;

const TRANSFER_STATES = ["recent", "final", "undone"] as const;

const oneOf = (column: string, values: readonly string[]) =>
  sql.raw(`${column} in (${values.map((value) => `'${value}'`).join(", ")})`);

/** The chain's record, with what each transfer turned out to be. One that a reorganisation undid may come back. */
export const walletTransfers = sqliteTable(
  "wallet_transfers",
  {
    seq: integer("seq").primaryKey({ autoIncrement: true }),
    accountId: text("account_id")
      .notNull()
      .references(() => walletAccounts.id),
    id: text("id").notNull(),
    txHash: text("tx_hash"),
    at: integer("at").notNull(),
    /** Negative when money left. */
    micros: integer("micros").notNull(),
    counterparty: text("counterparty"),
    ref: text("ref"),
    state: text("state", { enum: TRANSFER_STATES }).notNull(),
    kind: text("kind", { enum: TRANSFER_KINDS }).notNull(),
    /** The payment that it made, or refunds. */
    paymentId: text("payment_id"),
  },
  (table) => [
    check("transfer_state", oneOf("state", TRANSFER_STATES)),
    check("transfer_kind", oneOf("kind", TRANSFER_KINDS)),
    check("payment_is_named", sql`kind <> 'payment' or payment_id is not null`),
    uniqueIndex("wallet_transfers_by_id").on(table.accountId, table.id),
    index("wallet_transfers_by_time").on(table.at),
    index("wallet_transfers_to_explain")
      .on(table.kind)
      .where(sql`kind <> 'payment'`),
    index("wallet_transfers_not_final")
      .on(table.state)
      .where(sql`state <> 'final'`),
    index("wallet_transfers_by_counterparty").on(table.counterparty, table.micros),
    index("wallet_transfers_by_ref").on(table.ref).where(isNotNull(table.ref)),
    index("wallet_transfers_by_payment").on(table.paymentId).where(isNotNull(table.paymentId)),
  ],
);

/** Queries spell these as the indexes do, so that SQLite knows that they apply. */
export const IS_NO_PAYMENT = sql`${walletTransfers.kind} <> 'payment'`;
export const IS_RECENT = sql`${walletTransfers.state} <> 'final' and ${walletTransfers.state} = 'recent'`;
