import { DAY, HOUR } from "@/lib/core/time";
import { BODIES_KEPT_FOR_MS } from "@/lib/db/bodies/store";
import { payments, sealedPayments } from "@/lib/db/schema/payments";
import { authorizations } from "@/lib/db/schema/wallet";
import { allDone } from "@/lib/db/sql";
import { follow, type FollowedEvent } from "@/lib/ledger/follow";
import { isAsSealed } from "@/lib/ledger/seals";
import type { PaymentEngine, Work } from "@/lib/payments/engine";
import { inArray } from "drizzle-orm";
import { isDeepStrictEqual } from "node:util";
import { codesOf, isHeld, type KeptResponse, type Payment, type PaymentDetails, withDetails } from "./payment";
import { findPayments, insertPayment } from "./rows";
import { savePayment } from "./save";
import { paymentIdsIn } from "./subjects";

const EVENTS_A_BATCH = 60;

/**
 * A payment is looked at again this long after each of its events. The second look is for a signature that the chain
 * has not been seen to settle: it lives up to an hour, and is expected for a week after that.
 */
export const LOOKS = { "trimmed answers": BODIES_KEPT_FOR_MS, "trimmed requests": 7 * DAY + 2 * HOUR };

/** Release 0.1.0 kept the start of the answer here too. */
type StoredResponse = KeptResponse & { body?: string; truncated?: boolean };

function withoutContent({ headers, body, encoding, truncated, receivedAt, ...facts }: StoredResponse): KeptResponse {
  return { ...facts, pruned: true };
}

/** What only a resend or a lookup would read. */
function withoutRequest({ quote, sending }: PaymentDetails): Partial<PaymentDetails> {
  return {
    ...(quote?.state === "priced" && { quote: { ...quote, summary: {}, terms: null } }),
    ...(sending && { sending: { ...sending, prepared: { request: null, callLandsWithinMs: 0 } } }),
  };
}

/**
 * A header may hold a merchant's credential, and a receipt shows only its name. The start of a stored body goes with
 * the body, unless a step found fault with the payment: then it is the evidence.
 */
function withoutPrivateParts(payment: Payment): Payment["intent"] {
  const { body, ...intent } = payment.intent;
  const headers = intent.headers && Object.fromEntries(Object.keys(intent.headers).map((name) => [name, ""]));
  const keepsBody = body !== undefined && (!intent.content || codesOf(payment).length > 0);
  return { ...intent, ...(headers && { headers }), ...(keepsBody && { body }) };
}

/** The payment without what has had its time. Undefined if there is nothing to drop. */
function trimmed(payment: Payment, isExpectedOnChain: boolean, now: number): Payment | undefined {
  const { details, state, kind, decidedAt, createdAt } = payment;
  const { response, sending } = details;
  const isOld = (response?.receivedAt ?? sending?.lastSentAt ?? decidedAt ?? createdAt) <= now - BODIES_KEPT_FOR_MS;
  const isClosed = kind === "purchase" && (state === "paid" || state === "blocked");
  // Where the request must stay a little longer, the answer's headers wait for it, which saves an event.
  const isPutOff = isClosed && isExpectedOnChain && !(response && "body" in response);
  if (!isOld || isHeld(payment) || (isPutOff && now < (decidedAt ?? now) + LOOKS["trimmed requests"])) return undefined;
  const isOver = isClosed && !isExpectedOnChain;
  const intent = isOver ? withoutPrivateParts(payment) : payment.intent;
  const smaller = withDetails(
    { ...payment, intent },
    {
      ...(response && { response: withoutContent(response) }),
      ...(isOver && intent.url !== undefined && withoutRequest(details)),
    },
  );
  return isDeepStrictEqual(smaller, payment) ? undefined : smaller;
}

async function trim(work: Work, ids: string[]): Promise<void> {
  const { engine, tx } = work;
  const { paymentId } = authorizations;
  const [found, expected] = await allDone([
    findPayments(tx.sql, ids),
    tx.sql.select({ paymentId }).from(authorizations).where(inArray(paymentId, ids)),
  ]);
  const expectedIds = new Set(expected.map((row) => row.paymentId));
  const saved = await allDone(
    found.map(async (payment) => {
      const smaller = trimmed(payment, expectedIds.has(payment.id), tx.now);
      // A row that was edited behind the ledger's back is evidence, and stays as it is.
      const isIntact = smaller && (await isAsSealed(engine, tx.sql, sealedPayments, payment.id));
      return isIntact ? [await savePayment(work, payment, smaller, { verb: "trimmed" })] : [];
    }),
  );
  // A row that shrinks where it stands still has its page to itself. Written again, rows share pages.
  const rows = saved.flat().sort((a, b) => a.seq - b.seq);
  const seqs = rows.map(({ seq }) => seq);
  await tx.sql.delete(payments).where(inArray(payments.seq, seqs));
  await allDone(rows.map((row) => insertPayment(tx.sql, row)));
}

/** Drops from old payments the headers, the body's start, the signed request and the quote's terms. Each is sealed again. */
export async function trimOldPayments(engine: PaymentEngine, mayGoOn?: () => boolean): Promise<void> {
  const prepare = async (events: FollowedEvent[]) => (tx: Work["tx"]) => trim({ engine, tx }, paymentIdsIn(events));
  for (const [name, afterMs] of Object.entries(LOOKS))
    await follow(
      engine.db,
      { name, eventsABatch: EVENTS_A_BATCH, until: engine.clock.now() - afterMs, prepare },
      mayGoOn,
    );
}
