import { messageOf } from "@/lib/core/errors";
import { leasesOn } from "@/lib/db/lease";
import { prepared } from "@/lib/db/prepared";
import { payments, sealedPayments } from "@/lib/db/schema/payments";
import { allDone } from "@/lib/db/sql";
import { isAsSealed } from "@/lib/ledger/seals";
import { haltWithin, readHalt } from "@/lib/safety/halt";
import { and, eq, isNull, sql, type SQL } from "drizzle-orm";
import type { PaymentEngine } from "./engine";
import { advance } from "./lifecycle";
import { asPayment, isHeld, LEASE_MS, type Payment } from "./state/payment";
import { LeaseLost, wake } from "./state/save";
import { ROWS_A_STATEMENT } from "./state/rows";

const MAX_HELD = 2000;

export const RENEW_EVERY_MS = LEASE_MS / 4;

const leases = leasesOn(payments, "dueAt", LEASE_MS);
const firstParked = prepared((db) =>
  db.select({ seq: payments.seq }).from(payments).where(eq(payments.waitsOn, "halt")).limit(1),
);

/** One payment in this worker's hands, as last committed. */
interface Hold {
  payment: Payment;
  done?: Promise<void>;
}

/** Drives payments, each on its own, so that a slow check or a slow rail delays no other. */
export class PaymentWorker {
  private readonly holds = new Set<Hold>();
  isStopping = false;
  private isCutOff = false;

  constructor(private readonly engineOf: () => PaymentEngine) {}

  private get engine(): PaymentEngine {
    return this.engineOf();
  }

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
    const room = Math.min(ROWS_A_STATEMENT, MAX_HELD - this.holds.size);
    if (this.isStopping || room <= 0) return 0;
    const [anyDue, anyParked] = await Promise.all([leases.anyDue(db.read, clock.now()), firstParked(db.read).get()]);
    const freed = anyParked !== undefined && !(await readHalt(this.engine));
    if (!anyDue && !freed) return 0;

    const claimed = await db.write(async (tx) => {
      if (freed && !(await haltWithin(this.engine, tx))) await wake(tx, "halt");
      const rows = await leases.claim(tx, room, { waitsOn: null, fence: sql`${payments.fence} + 1` });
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
    this.isStopping = true;
  }

  /** The rails are closing. A request that is due to be sent again is left for the next start, with its tries unspent. */
  cutOff(): void {
    this.isCutOff = true;
  }

  private async setLeases(lengthMs: number, holds = [...this.holds]): Promise<void> {
    if (holds.length === 0) return;
    const stillOurs = ({ payment: { id, fence } }: Hold): SQL | undefined =>
      and(eq(payments.id, id), eq(payments.fence, fence), isNull(payments.waitsOn));
    await this.engine.db.write((tx) => {
      // One that was let go while this write waited may since have been woken, and is due now.
      const held = holds.filter(({ payment }) => isHeld(payment));
      return allDone(held.map((hold) => leases.renew(tx, stillOurs(hold), lengthMs)));
    });
  }

  /** Stopping between committing to a call and making it would leave the next worker unsure whether it was made. */
  private mayStop({ id, phase, details }: Payment): boolean {
    if (phase !== "send" && phase !== "collect") return this.isStopping && !(phase === "panel" && details.check);
    return this.isCutOff && details.sending?.attempts !== 1 && !this.engine.arrivals.has(id);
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
