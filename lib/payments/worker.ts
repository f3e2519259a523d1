import { and, eq, inArray, lte, sql } from "drizzle-orm";
import { messageOf } from "@/lib/core/errors";
import { payments, sealedPayments } from "@/lib/db/schema/payments";
import { prepared } from "@/lib/db/prepared";
import { allDone } from "@/lib/db/sql";
import { isAsSealed } from "@/lib/ledger/seals";
import { haltWithin, readHalt } from "@/lib/safety/halt";
import { advance } from "./lifecycle";
import type { PaymentEngine } from "./engine";
import { asPayment, LEASE_MS, type Payment } from "./state/payment";
import { LeaseLost, wake } from "./state/save";
import { isHeld } from "./state/transitions";

const CLAIM_BATCH = 200;
const MAX_HELD = 2000;

export const RENEW_EVERY_MS = LEASE_MS / 4;

const selectWaiting = prepared((db) =>
  db
    .select({
      due: sql<number>`exists (select 1 from ${payments} where ${lte(payments.dueAt, sql.placeholder("now"))})`,
      parked: sql<number>`exists (select 1 from ${payments} where ${eq(payments.waitsOn, "halt")})`,
    })
    .from(sql`(select 1)`)
    .prepare(),
);

/** One payment in this worker's hands, as last committed. */
interface Hold {
  payment: Payment;
  done?: Promise<void>;
}

/** Drives payments, each on its own, so that a slow check or a slow rail delays no other. */
export class PaymentWorker {
  private readonly holds = new Set<Hold>();
  private stopping = false;

  constructor(private readonly engine: PaymentEngine) {}

  /** Advances a payment whose lease this process holds, until it ends or has to wait. */
  drive(payment: Payment, resumed = false): void {
    if (!isHeld(payment)) return;
    const hold: Hold = { payment };
    this.holds.add(hold);
    hold.done = this.run(hold, resumed).finally(() => this.holds.delete(hold));
  }

  /** Takes up payments that are due, whose worker died, or that a lifted halt has freed. Returns how many. */
  async claimDue(): Promise<number> {
    const { db, clock } = this.engine;
    const room = Math.min(CLAIM_BATCH, MAX_HELD - this.holds.size);
    if (this.stopping || room <= 0) return 0;
    const waiting = await selectWaiting(db.read).get({ now: clock.now() });
    const freed = Boolean(waiting?.parked) && !(await readHalt(this.engine));
    if (!waiting?.due && !freed) return 0;

    const claimed = await db.write(async (tx) => {
      if (freed && !(await haltWithin(this.engine, tx))) await wake(tx, "halt");
      const due = tx.sql
        .select({ seq: payments.seq })
        .from(payments)
        .where(lte(payments.dueAt, tx.now))
        .orderBy(payments.dueAt)
        .limit(room);
      const lease = { dueAt: tx.now + LEASE_MS, waitsOn: null, fence: sql`${payments.fence} + 1` };
      const rows = await tx.sql.update(payments).set(lease).where(inArray(payments.seq, due)).returning();
      const intact = await allDone(rows.map(({ id }) => isAsSealed(this.engine, tx.sql, sealedPayments, id)));
      for (const { id } of rows.filter((_, place) => !intact[place])) {
        this.engine.log.error({ payment: id }, "a payment was changed outside Tripwire, and is left as it is");
      }
      return rows.filter((_, place) => intact[place]);
    });
    for (const row of claimed.sort((a, b) => a.seq - b.seq)) this.drive(asPayment(row), true);
    return claimed.length;
  }

  renewLeases(): Promise<void> {
    return this.setLeases(LEASE_MS);
  }

  /** Resolves when the payments held at this moment have ended or have to wait. */
  async settled(): Promise<void> {
    await Promise.all([...this.holds].map(({ done }) => done));
  }

  /** Takes no further step, except to send a request that is already committed. */
  stop(): void {
    this.stopping = true;
  }

  private async setLeases(lengthMs: number, holds = [...this.holds]): Promise<void> {
    if (holds.length === 0) return;
    await this.engine.db.write((tx) =>
      allDone(
        holds.map(({ payment: { id, fence } }) =>
          tx.sql
            .update(payments)
            .set({ dueAt: tx.now + lengthMs })
            .where(
              and(
                eq(payments.id, id),
                eq(payments.fence, fence),
                sql`${payments.waitsOn} is null and ${payments.dueAt} is not null`,
              ),
            )
            .run(),
        ),
      ),
    );
  }

  /** Stopping between committing to a call and making it would leave the next worker unsure whether it was made. */
  private mayStop({ phase, details }: Payment): boolean {
    return this.stopping && phase !== "send" && !(phase === "panel" && details.check);
  }

  private async run(hold: Hold, resumed: boolean): Promise<void> {
    try {
      for (let first = true; isHeld(hold.payment); first = false) {
        if (this.mayStop(hold.payment)) return await this.setLeases(0, [hold]);
        hold.payment = await advance(this.engine, hold.payment, resumed && first);
      }
    } catch (error) {
      // Nothing is lost: the row is at its last recovery point, and is taken up again when the lease runs out.
      if (error instanceof LeaseLost) return;
      this.engine.log.error({ payment: hold.payment.id, error: messageOf(error) }, "a payment step failed");
    }
  }
}
