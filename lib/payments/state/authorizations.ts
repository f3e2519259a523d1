import { and, eq, ne } from "drizzle-orm";
import { batchedUpsertInto } from "@/lib/db/prepared";
import { authorizations, walletTransfers } from "@/lib/db/schema/wallet";
import { railFor, type Work } from "@/lib/payments/engine";
import type { PreparedPayment } from "@/lib/payments/rail";
import { type Payment, priceOf } from "./payment";

const signed = batchedUpsertInto(authorizations, authorizations.paymentId);

/** Committed with the signature, so that no transfer can reach the chain before the books expect it. */
export function noteAuthorization({ engine, tx }: Work, payment: Payment): void {
  const { sending, quote } = payment.details;
  const { onChain, validUntil = tx.now } = sending?.prepared ?? {};
  if (!onChain || !railFor(engine, payment.kind)?.accounts) return;
  signed.add(tx, payment.id, {
    ...onChain,
    paymentId: payment.id,
    payTo: quote?.payTo ?? [],
    maxMicros: priceOf(payment),
    signedAt: tx.now,
    validUntil,
    dueAt: tx.now,
    bookedTxHash: null,
  });
}

/** A `ref` settles once, so a second payment under it would be booked on the first one's transfer. */
export async function isRefTaken({ tx }: Work, { onChain, refMayRepeat }: PreparedPayment): Promise<boolean> {
  if (!onChain || !refMayRepeat) return false;
  await signed.flush(tx);
  const isOpen = and(eq(authorizations.network, onChain.network), eq(authorizations.ref, onChain.ref));
  if (await tx.sql.select().from(authorizations).where(isOpen).limit(1).get()) return true;
  // An authorization is forgotten once its transfer is final.
  const isSettled = and(eq(walletTransfers.ref, onChain.ref), ne(walletTransfers.state, "undone"));
  return (await tx.sql.select().from(walletTransfers).where(isSettled).limit(1).get()) !== undefined;
}
