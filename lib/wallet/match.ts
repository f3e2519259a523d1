import { and, desc, eq, gte, inArray, lte, notExists, type SQL, sql } from "drizzle-orm";
import { formatUsd } from "@/lib/core/money/usd";
import { HOUR, MINUTE } from "@/lib/core/time";
import { bySeq, walk } from "@/lib/db/paging";
import { matching, prepared } from "@/lib/db/prepared";
import { payments } from "@/lib/db/schema/payments";
import { authorizations, IS_NO_PAYMENT, walletTransfers as transfers } from "@/lib/db/schema/wallet";
import type { Sql } from "@/lib/db/sql";
import type { Account } from "@/lib/payments/accounts";
import type { PaymentEngine, Work } from "@/lib/payments/engine";
import { startHalt } from "@/lib/safety/halt";
import { canonicalWallet } from "@/lib/screening/payee";
import { alertUnexplained } from "./alerts";
import { accountIdOf, addToFinal, type Books, booksOf, type Entry, isTied, nameOf, NOT_UNDONE } from "./books";

/** Each batch holds the write lock, which payments are waiting for. */
const BATCH = 50;
/** How far a chain's clock may be from ours. */
const SKEW_MS = 5 * MINUTE;
const LONGEST_VALIDITY_MS = HOUR;

type Match = Pick<Entry, "kind"> & { paymentId?: string | null };

const IS_UNMATCHED = and(IS_NO_PAYMENT, eq(transfers.kind, "unmatched"), NOT_UNDONE);

/** Picks the authorizations that no transfer has been matched to. */
export function hasNoTransfer(db: Sql): SQL {
  const made = and(
    eq(transfers.paymentId, authorizations.paymentId),
    eq(sql`+${transfers.kind}`, "payment"),
    NOT_UNDONE,
  );
  return notExists(db.select({ seq: transfers.seq }).from(transfers).where(made));
}

const selectByRef = prepared((db) =>
  db
    .select()
    .from(authorizations)
    .where(and(matching(authorizations, "network", "ref"), hasNoTransfer(db))),
);

const markAsPayment = prepared((db) =>
  db
    .update(transfers)
    .set({ kind: "payment", paymentId: sql`${sql.placeholder("paymentId")}` })
    .where(matching(transfers, "seq")),
);

/** Whoever has the key can reuse a nonce, so the recipient and the amount must be those that were signed too. */
function allows(signed: { payTo: string[]; maxMicros: number }, { counterparty, micros }: Entry): boolean {
  return -micros <= signed.maxMicros && signed.payTo.some((wallet) => canonicalWallet(wallet) === counterparty);
}

async function paymentByRef(db: Sql, books: Books, entry: Entry, ref: string): Promise<Match | undefined> {
  const signed = await selectByRef(db).get({ network: books.network, ref });
  if (signed && allows(signed, entry)) return { kind: "payment", paymentId: signed.paymentId };
  // Where it shows twice and the balance does not bear out both, the first was undone, however final it seemed.
  if (isTied(books)) return undefined;
  const others = await db.select().from(transfers).where(eq(transfers.ref, ref));
  const isSame = ({ kind, accountId, micros, counterparty }: Entry): boolean =>
    kind === "payment" &&
    accountId === entry.accountId &&
    micros === entry.micros &&
    counterparty === entry.counterparty;
  const first = others.findLast(isSame);
  if (!first) return undefined;
  await db.update(transfers).set({ state: "undone" }).where(eq(transfers.seq, first.seq));
  if (first.state === "final") await addToFinal(db, first.accountId, -first.micros);
  return { kind: "payment", paymentId: first.paymentId };
}

/** Where the chain shows no `ref`, a scheme's lookup names the transaction. The merchant's word matches nothing. */
async function paymentByLookup(db: Sql, { network }: Books, entry: Entry): Promise<Match | undefined> {
  const rows = await db
    .select({
      signed: authorizations,
      txHash: payments.txHash,
      paidMicros: payments.countedMicros,
      vouchedBy: sql<string | null>`${payments.details} ->> '$.result.vouchedBy'`,
    })
    .from(authorizations)
    .innerJoin(payments, eq(payments.id, authorizations.paymentId))
    .where(
      and(
        eq(authorizations.network, network),
        // By its expiry, which the chain enforces, and not by when our own clock says it was signed.
        lte(authorizations.validUntil, entry.at + LONGEST_VALIDITY_MS + SKEW_MS),
        gte(authorizations.validUntil, entry.at - SKEW_MS),
        hasNoTransfer(db),
      ),
    );
  const fitting = rows.filter(({ signed }) => allows(signed, entry));
  const proven = fitting.filter(({ vouchedBy, paidMicros }) => vouchedBy === "chain" && paidMicros >= -entry.micros);
  const named = proven.find(({ txHash }) => txHash === entry.txHash);
  if (!named && fitting.some(({ signed, vouchedBy }) => vouchedBy !== "chain" && signed.dueAt !== null))
    return { kind: "unmatched" };
  const found = named ?? proven.find(({ paidMicros }) => paidMicros === -entry.micros) ?? proven[0];
  if (found) return { kind: "payment", paymentId: found.signed.paymentId };
  // After a reorganisation, a ceiling may have been settled again for more than its first lookup showed.
  return fitting.some(({ signed }) => signed.dueAt !== null) ? { kind: "unmatched" } : undefined;
}

async function matchOutgoing(db: Sql, books: Books, entry: Entry): Promise<Match> {
  const payment = await (entry.ref ? paymentByRef(db, books, entry, entry.ref) : paymentByLookup(db, books, entry));
  const isEarlier = entry.seq <= (books.openingSeq ?? Infinity) || entry.at < (books.watchedAt ?? 0) - SKEW_MS;
  return payment ?? { kind: isEarlier ? "earlier" : "unexplained" };
}

/** Money from a wallet that was paid is a refund: of the latest payment of that amount, or of the only one large enough. */
async function matchIncoming(db: Sql, entry: Entry): Promise<Match> {
  const paidToSender = (...conditions: SQL[]) =>
    db
      .select({ paymentId: transfers.paymentId })
      .from(transfers)
      .where(
        and(
          eq(transfers.counterparty, entry.counterparty ?? ""),
          lte(sql`+${transfers.seq}`, entry.seq),
          inArray(sql`+${transfers.kind}`, ["payment", "unmatched"]),
          NOT_UNDONE,
          ...conditions,
        ),
      );
  const isNotRefunded = sql`not exists (select 1 from ${transfers} as back
    where back.payment_id = ${transfers}.payment_id and +back.kind = 'refund' and back.state <> 'undone')`;
  const [same] = await paidToSender(eq(transfers.micros, -entry.micros), isNotRefunded)
    .orderBy(desc(transfers.seq))
    .limit(1);
  const fitting = same ? [same] : await paidToSender(lte(transfers.micros, -entry.micros)).limit(2);
  const [only] = fitting.length === 1 ? fitting : [];
  // It waits while the transfer that it refunds is itself being matched.
  if (only) return only.paymentId ? { kind: "refund", paymentId: only.paymentId } : { kind: "unmatched" };
  return { kind: (await paidToSender(lte(transfers.micros, -1)).limit(1)).length > 0 ? "refund" : "deposit" };
}

async function soundAlarm(work: Work, account: Account, entry: Entry): Promise<void> {
  const { engine, tx } = work;
  const halts = (await engine.rules.within(tx)).policy.onUnexplainedTransfer === "halt";
  const what = `${formatUsd(-entry.micros)} of ${nameOf(account)} left the wallet without a receipt`;
  if (halts) await startHalt(engine, tx, "system", `${what}. See the Wallet page.`);
  await alertUnexplained(work, account, entry, `${what}.${halts ? " Tripwire has halted." : ""}`);
}

async function matchBatch(work: Work, account: Account, seqs: number[]): Promise<void> {
  const { engine, tx } = work;
  const [books] = await booksOf(tx.sql, [account]);
  if (!books) return;
  const stillUnmatched = and(inArray(transfers.seq, seqs), eq(sql`+${transfers.kind}`, "unmatched"), NOT_UNDONE);
  for (const entry of await tx.sql.select().from(transfers).where(stillUnmatched).orderBy(transfers.seq)) {
    const match = await (entry.micros < 0 ? matchOutgoing(tx.sql, books, entry) : matchIncoming(tx.sql, entry));
    if (match.kind === "unmatched") continue;
    // A payment's own event records its transfer.
    if (match.kind === "payment") {
      await markAsPayment(tx.sql).run({ seq: entry.seq, paymentId: match.paymentId });
      continue;
    }
    await tx.sql.update(transfers).set(match).where(eq(transfers.seq, entry.seq));
    const { seq, txHash, micros, counterparty } = entry;
    const data = { transfer: seq, network: account.network, txHash, micros, counterparty, ...match };
    await engine.ledger.note(tx, { type: "wallet.transfer_seen", actor: "system", data });
    if (match.kind === "unexplained") await soundAlarm(work, account, entry);
  }
}

/** Says what each new transfer of an account is. One that may be a payment not yet looked up waits for the next round. */
export async function matchTransfers(engine: PaymentEngine, account: Account): Promise<void> {
  const where = and(IS_UNMATCHED, eq(sql`+${transfers.accountId}`, accountIdOf(account)));
  const unmatched = engine.db.read.select({ seq: transfers.seq }).from(transfers);
  for await (const batch of walk(unmatched, { ...bySeq(transfers), where, limit: BATCH })) {
    const seqs = batch.map(({ seq }) => seq);
    await engine.db.write((tx) => matchBatch({ engine, tx }, account, seqs));
  }
}
