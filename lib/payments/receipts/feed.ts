import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { gt } from "drizzle-orm";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { readHead } from "@/lib/ledger/ledger";
import type { Store } from "@/lib/ledger/store";
import { type Payment } from "@/lib/payments/state/payment";
import { findPayments } from "@/lib/payments/state/rows";
import { PAYMENT_SUBJECT, paymentIdsIn, TRIMMED } from "@/lib/payments/state/subjects";

const LOOK_EVERY_MS = 100;
const REDRAW_GAP_MS = { idle: 100, busy: 500 };
/** The share of its time that a server spends working, past which it counts as busy. */
const BUSY_FROM = 0.6;
const EVENTS_A_BATCH = 500;
const ALL_PAYMENTS = `${PAYMENT_SUBJECT}*`;

export type FeedItem = { seq: number } & ({ type: "receipt"; payment: Payment } | { type: "reset" });

export interface FeedBatch {
  /** Each payment appears once, as it stands now, at the place of its last change. */
  items: FeedItem[];
  lastSeq: number;
}

async function gapBetweenRedraws(): Promise<void> {
  const before = performance.eventLoopUtilization();
  await sleep(REDRAW_GAP_MS.idle);
  if (performance.eventLoopUtilization(before).utilization > BUSY_FROM)
    await sleep(REDRAW_GAP_MS.busy - REDRAW_GAP_MS.idle);
}

/** Tails the ledger by sequence number, which makes streams resumable and shows them other instances' work. */
export class Feed {
  private look: Promise<number> | undefined;
  /** Streams that keep up ask for the same batch at the same moment, and share one read. */
  private readonly reading = new Map<number, Promise<FeedBatch>>();
  private lastTurn = Promise.resolve();

  constructor(private readonly store: Store) {}

  /** The ledger's head, a moment from now. However many streams wait, it is read once. */
  nextHead(): Promise<number> {
    this.look ??= sleep(LOOK_EVERY_MS).then(async () => {
      this.look = undefined;
      return (await readHead(this.store.db.read)).seq;
    });
    return this.look;
  }

  /** A dashboard that hears of a change asks for its page again. They hear in turn, so that many cannot crowd out payments. */
  turnToRedraw(hasLeft: () => boolean): Promise<void> {
    const turn = this.lastTurn;
    this.lastTurn = turn.then(() => (hasLeft() ? undefined : gapBetweenRedraws()));
    return turn;
  }

  after(seq: number): Promise<FeedBatch> {
    const batch = this.reading.get(seq) ?? this.read(seq).finally(() => this.reading.delete(seq));
    this.reading.set(seq, batch);
    return batch;
  }

  private async read(afterSeq: number): Promise<FeedBatch> {
    const { read } = this.store.db;
    const events = await read
      .select({ seq: ledgerEvents.seq, type: ledgerEvents.type, subject: ledgerEvents.subject })
      .from(ledgerEvents)
      .where(gt(ledgerEvents.seq, afterSeq))
      .orderBy(ledgerEvents.seq)
      .limit(EVENTS_A_BATCH);
    const lastChange = new Map(
      events.flatMap(({ seq, type, subject }) =>
        type !== TRIMMED && subject?.startsWith(PAYMENT_SUBJECT) ? [[subject, seq] as const] : [],
      ),
    );
    const ids = paymentIdsIn(events);
    const items = (await findPayments(read, ids)).map((payment): FeedItem => ({
      type: "receipt",
      seq: lastChange.get(PAYMENT_SUBJECT + payment.id) ?? 0,
      payment,
    }));
    const resetSeq = lastChange.get(ALL_PAYMENTS);
    if (resetSeq !== undefined) items.push({ type: "reset", seq: resetSeq });
    return { items: items.sort((a, b) => a.seq - b.seq), lastSeq: events.at(-1)?.seq ?? afterSeq };
  }
}
