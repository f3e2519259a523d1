import { randomUUID } from "node:crypto";
import { and, eq, inArray, lt, notInArray, sql } from "drizzle-orm";
import { retry } from "@/lib/core/retry";
import { DAY, MINUTE } from "@/lib/core/time";
import { COLLECT_WITHIN_MS } from "@/lib/db/bodies/store";
import { leasesOn } from "@/lib/db/lease";
import { matching, placeholdersFor, prepared } from "@/lib/db/prepared";
import { openCalls, payments } from "@/lib/db/schema/payments";
import type { Tx } from "@/lib/db/sql";
import { freesRequestKey } from "@/lib/ladder/codes";
import type { Store } from "@/lib/ledger/store";
import { isDelivered, isFinished, LEASE_MS, type Payment } from "./state/payment";
import { findPayment } from "./state/rows";

/** Outlasts an SDK's retries. */
const FAILURE_REPEATED_FOR_MS = 2 * MINUTE;
const LOOK_AGAIN_MS = 50;

type OpenCall = typeof openCalls.$inferSelect;

/** How a caller's connection ended: with a good answer handed over whole, with a failure, or with nothing yet. */
export type CallEnding = "delivered" | "failed" | "left";

const leases = leasesOn(openCalls, "heldUntil", LEASE_MS);
const insertCall = prepared((db) => db.insert(openCalls).values(placeholdersFor(openCalls)));
const deleteCall = prepared((db) => db.delete(openCalls).where(matching(openCalls, "paymentId")));
const selectCalls = prepared((db) =>
  db.select().from(openCalls).where(matching(openCalls, "fingerprint")).orderBy(openCalls.paymentId),
);

function mayBeJoined({ failedAt }: OpenCall, payment: Payment, now: number): boolean {
  if (!isFinished(payment)) return true;
  if (payment.code && freesRequestKey(payment.code)) return false;
  const { response, sending } = payment.details;
  if (failedAt !== null && !isDelivered(response)) return now < failedAt + FAILURE_REPEATED_FOR_MS;
  return now < (response?.receivedAt ?? sending?.lastSentAt ?? payment.decidedAt ?? now) + COLLECT_WITHIN_MS;
}

/**
 * One call, one charge. A call without a key stays open until a good answer has been handed over whole, and while no
 * caller is connected to it, the same request joins its payment. A connected caller is a lease, so that one which
 * died with its process is seen to have left.
 */
export class OpenCalls {
  private readonly holder = randomUUID();
  private readonly connected = new Set<string>();
  /** Those of them whose end is on its way to the disk. A renewal would tell another process that the caller is still here. */
  private readonly ending = new Set<string>();
  /** By fingerprint. A client's retry can arrive before the end of its first try is on disk. */
  private readonly closing = new Map<string, Promise<unknown>>();

  constructor(private readonly store: Pick<Store, "db" | "clock" | "log">) {}

  /** In the commit that makes the payment. */
  async open(tx: Tx, paymentId: string, fingerprint: string): Promise<void> {
    await insertCall(tx.sql).send({ paymentId, fingerprint, ...this.lease(tx), failedAt: null });
    tx.afterCommit(() => this.connected.add(paymentId));
  }

  /** False for nearly every request, which then has nothing to wait for. */
  async mayJoin(fingerprint: string): Promise<boolean> {
    return this.closing.has(fingerprint) || (await this.callsLike(fingerprint)).length > 0;
  }

  /** The payment that this request repeats, now held for its new caller. */
  async join(fingerprint: string, signal: AbortSignal): Promise<Payment | undefined> {
    await this.closing.get(fingerprint);
    const first = await this.callsLike(fingerprint);
    if (first.length === 0) return undefined;
    // Another process's lease says nothing until it is renewed, given up or left to run out.
    const isInDoubt = ({ paymentId, heldUntil }: OpenCall): boolean =>
      this.isHeld(heldUntil) && first.some((call) => call.paymentId === paymentId && call.heldUntil === heldUntil);
    const calls = await retry(() => this.callsLike(fingerprint), {
      ifResult: (now) => now.every(({ heldUntil }) => this.isHeld(heldUntil)) && now.some(isInDoubt),
      ifError: () => false,
      forMs: LEASE_MS + 4 * LOOK_AGAIN_MS,
      pauseMs: LOOK_AGAIN_MS,
      maxPauseMs: LOOK_AGAIN_MS,
      signal,
    });
    for (const call of calls.filter(({ heldUntil }) => !this.isHeld(heldUntil))) {
      const payment = await this.store.db.write(async (tx) => (signal.aborted ? undefined : this.take(tx, call)));
      if (payment) return payment;
    }
    return undefined;
  }

  /** Does nothing for a payment that this process holds no call of. `payment` may still be on its way to the disk. */
  close(fingerprint: string, payment: Promise<Payment | undefined>, ending: CallEnding | Promise<CallEnding>): void {
    const written = Promise.all([payment, ending])
      .then(([made, how]) => (made && this.connected.has(made.id) ? this.write(made.id, how) : undefined))
      .catch(() => undefined);
    // A repeat of a delivered call is a new purchase, and need not wait for the disk to say so.
    if (ending !== "delivered") this.holdRepeatsFor(fingerprint, written);
  }

  /** For a call that was closed as delivered, whose caller turns out not to have read all of its answer. */
  reopen(fingerprint: string, paymentId: string): void {
    const call = { paymentId, fingerprint, holder: null, heldUntil: null, failedAt: null };
    const written = this.store.db.write(async (tx) => tx.sql.insert(openCalls).values(call).onConflictDoNothing());
    this.holdRepeatsFor(
      fingerprint,
      written.catch(() => undefined),
    );
  }

  async renewLeases(): Promise<void> {
    if (this.connected.size === 0) return;
    await this.store.db.write((tx) => {
      const stillHere = [...this.connected].filter((id) => !this.ending.has(id));
      return leases.renew(tx, and(inArray(openCalls.paymentId, stillHere), eq(openCalls.holder, this.holder)));
    });
  }

  /** Forgets calls that nobody came back for. */
  async dropAbandoned(tx: Tx): Promise<void> {
    const old = and(eq(payments.id, openCalls.paymentId), lt(payments.decidedAt, tx.now - DAY));
    const isOld = sql`exists ${tx.sql.select({ id: payments.id }).from(payments).where(old)}`;
    await tx.sql.delete(openCalls).where(and(isOld, notInArray(openCalls.paymentId, [...this.connected])));
  }

  private holdRepeatsFor(fingerprint: string, written: Promise<unknown>): void {
    const all = Promise.all([this.closing.get(fingerprint), written]).then(() => {
      if (this.closing.get(fingerprint) === all) this.closing.delete(fingerprint);
    });
    this.closing.set(fingerprint, all);
  }

  private lease({ now }: Tx): Pick<OpenCall, "holder" | "heldUntil"> {
    return { holder: this.holder, heldUntil: now + LEASE_MS };
  }

  private isHeld(heldUntil: number | null): boolean {
    return heldUntil !== null && heldUntil > this.store.clock.now();
  }

  private async callsLike(fingerprint: string): Promise<OpenCall[]> {
    // A row in this process's name may have no caller: its end could not be written, or its commit was reported lost.
    const calls = await selectCalls(this.store.db.read).all({ fingerprint });
    return calls.filter(({ paymentId }) => !this.connected.has(paymentId));
  }

  private async take(tx: Tx, { paymentId: id }: OpenCall): Promise<Payment | undefined> {
    const call = await tx.sql.select().from(openCalls).where(eq(openCalls.paymentId, id)).get();
    if (!call || this.isHeld(call.heldUntil)) return undefined;
    const payment = await findPayment(tx.sql, id);
    if (!payment || !mayBeJoined(call, payment, tx.now)) return void (await deleteCall(tx.sql).run(call));
    await tx.sql.update(openCalls).set(this.lease(tx)).where(eq(openCalls.paymentId, id));
    tx.afterCommit(() => this.connected.add(id));
    return payment;
  }

  private async write(id: string, ending: CallEnding): Promise<void> {
    const job = async (tx: Tx): Promise<unknown> => {
      if (ending === "delivered") return deleteCall(tx.sql).send({ paymentId: id });
      const failedAt = ending === "failed" ? sql`coalesce(${openCalls.failedAt}, ${tx.now})` : undefined;
      const ours = and(eq(openCalls.paymentId, id), eq(openCalls.holder, this.holder));
      return tx.sql.update(openCalls).set({ holder: null, heldUntil: null, failedAt }).where(ours);
    };
    // If this fails the lease runs out, and a repeat joins: the mistake that pays nothing.
    this.ending.add(id);
    const { db } = this.store;
    await (ending === "delivered" ? db.writeSoon(job) : db.write(job)).finally(() => {
      this.connected.delete(id);
      this.ending.delete(id);
    });
  }
}
