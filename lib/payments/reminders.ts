import { eq } from "drizzle-orm";
import { isQuiet } from "@/lib/alerts/outbox";
import { payments } from "@/lib/db/schema/payments";
import { alertAboutToExpire, reminderKeyOf } from "./alerts";
import type { PaymentEngine } from "./engine";
import { asPayment } from "./state/payment";

/** The share of its wait that a payment has left when people are reminded of it. */
const LAST_STRETCH = 1 / 4;

/** Payments that wait for the same payee and reason share a reminder, as they shared an alert. */
export async function remindOfWaiting(engine: PaymentEngine): Promise<void> {
  const { db, clock } = engine;
  for (const payment of (await db.read.select().from(payments).where(eq(payments.status, "pending_human"))).map(
    asPayment,
  )) {
    if (payment.state !== "asking") continue;
    const { since, expiresAt } = payment.details.asking;
    const leftMs = expiresAt - clock.now();
    if (leftMs <= 0 || leftMs > (expiresAt - since) * LAST_STRETCH) continue;
    if (!(await isQuiet(engine, `reminder ${reminderKeyOf(payment)}`)))
      await db.write((tx) => alertAboutToExpire({ engine, tx }, payment));
  }
}
