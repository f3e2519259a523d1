import { and, eq, isNull, lt, lte, or, sql } from "drizzle-orm";
import { messageOf } from "@/lib/core/errors";
import { backoff } from "@/lib/core/retry";
import { DAY, MINUTE, SECOND } from "@/lib/core/time";
import { walk } from "@/lib/db/paging";
import { matching, prepared } from "@/lib/db/prepared";
import { authorizations, walletTransfers as transfers } from "@/lib/db/schema/wallet";
import type { Sql } from "@/lib/db/sql";
import type { PaymentEngine } from "@/lib/payments/engine";
import { recordProof } from "@/lib/payments/lifecycle";
import { lookUp } from "@/lib/payments/phases/confirm";
import { findPayment } from "@/lib/payments/state/rows";
import { type Books, isTied, NOT_UNDONE } from "./books";
import { hasNoTransfer } from "./match";

const BATCH = 50;
/** For one network in one round, one after another: a lookup is several calls to a rate-limited endpoint. */
const MAX_LOOKUPS = 20;
const LOOK_AGAIN_MS = [10 * SECOND, 10 * MINUTE] as const;
/** Until then a transfer still finds its payment, even one that was given up as not paid. */
const KEPT_MS = 7 * DAY;
/** One on which no lookup has had the last word. */
const OPEN_KEPT_MS = 90 * DAY;

type Authorization = typeof authorizations.$inferSelect;

const ofPayment = matching(authorizations, "paymentId");
const dropAuthorization = prepared((db) => db.delete(authorizations).where(ofPayment));
const noteBooked = prepared((db) =>
  db
    .update(authorizations)
    .set({ bookedTxHash: sql`${sql.placeholder("txHash")}` })
    .where(ofPayment),
);

const finalAtOf = (network: Books[]): number => Math.min(...network.map(({ finalAt }) => finalAt ?? Infinity));

/** Books each matched transfer as its payment's proof. A final one, in books that tie, closes the matter. */
export async function confirmFromTransfers(engine: PaymentEngine, books: Books): Promise<void> {
  const { paymentId } = authorizations;
  const isFinal = isTied(books) ? eq(sql`+${transfers.state}`, "final") : sql`0`;
  const matched = engine.db.read
    .select({ paymentId, txHash: transfers.txHash, micros: transfers.micros, isFinal: sql<number>`${isFinal}` })
    .from(authorizations)
    // A cross join keeps SQLite starting from the authorizations, which are few.
    .crossJoin(transfers);
  const where = and(
    eq(transfers.paymentId, paymentId),
    eq(sql`+${transfers.accountId}`, books.id),
    eq(sql`+${transfers.kind}`, "payment"),
    NOT_UNDONE,
    or(isFinal, sql`${authorizations.bookedTxHash} is not ${transfers.txHash}`),
  );
  for await (const batch of walk(matched, { by: paymentId, cursorOf: (row) => row.paymentId, where, limit: BATCH })) {
    const booking = batch.map((row) =>
      engine.db.write(async (tx) => {
        const { txHash, micros } = row;
        const proof = { state: "paid", vouchedBy: "chain", chain: books.network, amountMicros: -micros } as const;
        if (!(await recordProof({ engine, tx }, row.paymentId, { ...proof, txHash: txHash ?? undefined }))) return;
        await (row.isFinal ? dropAuthorization : noteBooked)(tx.sql).run(row);
      }),
    );
    // One payment that cannot be booked must not hold up the others.
    for (const result of await Promise.allSettled(booking))
      if (result.status === "rejected") engine.log.error({ error: messageOf(result.reason) }, "a proof was not booked");
  }
}

async function lookUpOne(engine: PaymentEngine, signed: Authorization, network: Books[]): Promise<void> {
  const payment = await findPayment(engine.db.read, signed.paymentId);
  const close = (db: Sql): Promise<unknown> =>
    db.update(authorizations).set({ dueAt: null }).where(eq(authorizations.paymentId, signed.paymentId));
  if (!payment?.details.sending || payment.state === "blocked")
    return void (await engine.db.write((tx) => close(tx.sql)));
  // While it is unknown its own worker does the asking, for a week. A transfer may be waiting for the answer.
  const isGivenUp = payment.state === "marked_not_paid" || (payment.state === "unknown" && payment.dueAt === null);
  if (payment.state !== "paid" && !isGivenUp) return;
  const hasExpired = finalAtOf(network) > signed.validUntil;
  if (payment.details.result?.vouchedBy === "chain" && !hasExpired) return;

  const proof = await lookUp(engine, payment, payment.details.sending);
  // An endpoint whose balance does not follow from its transfers may be serving some other history.
  const isBelieved = proof?.state === "paid" || (proof?.state === "not_paid" && network.every(isTied));
  if (!isBelieved) return;
  await engine.db.write(async (tx) => {
    const isBooked = await recordProof({ engine, tx }, payment.id, proof);
    // Before it expires, a payment that the chain shows could still be undone.
    if (isBooked && (hasExpired || proof.state === "not_paid")) await close(tx.sql);
  });
}

/** Asks about payments that count as paid, or were given up, and show in no transfer. `network` is the books of one network's accounts. */
export async function lookUpUnseen(engine: PaymentEngine, networkId: string, network: Books[]): Promise<void> {
  const { db, clock, closing } = engine;
  const due = await db.read
    .select()
    .from(authorizations)
    .where(and(eq(authorizations.network, networkId), lte(authorizations.dueAt, clock.now()), hasNoTransfer(db.read)))
    .orderBy(authorizations.dueAt)
    .limit(MAX_LOOKUPS);
  for (const signed of due) {
    if (closing.aborted) return;
    const { rowsAffected } = await db.write((tx) =>
      tx.sql
        .update(authorizations)
        .set({ dueAt: tx.now + backoff({ waitedMs: tx.now - signed.signedAt }, ...LOOK_AGAIN_MS) })
        .where(and(eq(authorizations.paymentId, signed.paymentId), lte(authorizations.dueAt, tx.now))),
    );
    if (rowsAffected === 1) await lookUpOne(engine, signed, network);
  }
}

/** Goes by how far the chain has been read, so that what was signed before a long outage is still expected after it. */
export async function forgetExpired({ db, clock }: PaymentEngine, networkId: string, network: Books[]): Promise<void> {
  const readTo = Math.min(clock.now(), finalAtOf(network));
  const expiredFor = (ms: number) => lt(authorizations.validUntil, readTo - ms);
  const isDoneWith = network.length > 0 ? or(isNull(authorizations.dueAt), expiredFor(OPEN_KEPT_MS)) : undefined;
  const expired = and(eq(sql`+${authorizations.network}`, networkId), expiredFor(KEPT_MS), isDoneWith);
  if (await db.read.select().from(authorizations).where(expired).limit(1).get())
    await db.write((tx) => tx.sql.delete(authorizations).where(expired));
}
