import { and, eq, lte, sql } from "drizzle-orm";
import { messageOf } from "@/lib/core/errors";
import { backoff } from "@/lib/core/retry";
import { HOUR, MINUTE, SECOND } from "@/lib/core/time";
import { leasesOn } from "@/lib/db/lease";
import { outbox } from "@/lib/db/schema/payments";
import type { Tx } from "@/lib/db/sql";
import type { Store } from "@/lib/ledger/store";
import type { Alert, Alerting, Notifier } from "./alert";

const BATCH = 10;
const MAX_ATTEMPTS = 20;
/** Longer than a send can take, so that two instances do not both deliver one alert. */
const leases = leasesOn(outbox, "dueAt", MINUTE);

interface Sender extends Alerting, Store {
  hideSecrets(text: string): string;
  closing: AbortSignal;
}

export interface Quiet {
  /** Alerts with one key are the same news. */
  key: string;
  /** Until then, that news is not sent again. */
  until: number;
}

/** Stages an alert in the transaction that gives cause for it. Without a webhook it does nothing. */
export async function enqueueAlert({ ports }: Alerting, tx: Tx, alert: Alert, quiet: Quiet): Promise<void> {
  if (!ports.notifier) return;
  const fresh = { quietUntil: quiet.until, alert, attempts: 0, dueAt: tx.now, lastError: null };
  await tx.sql
    .insert(outbox)
    .values({ dedupeKey: quiet.key, ...fresh })
    .onConflictDoUpdate({ target: outbox.dedupeKey, set: fresh, setWhere: lte(outbox.quietUntil, tx.now) });
}

/** Returns whether the webhook took it. */
async function deliver(sender: Sender, notifier: Notifier, row: typeof outbox.$inferSelect): Promise<boolean> {
  let lastError: string | null = null;
  try {
    await notifier.send(JSON.parse(sender.hideSecrets(JSON.stringify(row.alert))) as Alert);
  } catch (error) {
    lastError = sender.hideSecrets(messageOf(error));
    sender.log.warn({ attempts: row.attempts, error: lastError }, "an alert was not delivered");
  }
  await sender.db.write(async (tx) => {
    const retry = lastError !== null && row.attempts < MAX_ATTEMPTS;
    const dueAt = retry ? tx.now + backoff({ failures: row.attempts }, SECOND, HOUR) : null;
    const sameAttempt = and(eq(outbox.seq, row.seq), eq(outbox.attempts, row.attempts));
    await tx.sql.update(outbox).set({ dueAt, lastError }).where(sameAttempt);
  });
  return lastError === null;
}

export async function deliverDueAlerts(sender: Sender): Promise<void> {
  const { notifier } = sender.ports;
  if (!notifier) return;
  const { db, clock } = sender;
  if (!(await leases.anyDue(db.read, clock.now()))) return;
  const claimed = await db.write((tx) => leases.claim(tx, BATCH, { attempts: sql`${outbox.attempts} + 1` }));
  const taken = await Promise.all(claimed.map((row) => deliver(sender, notifier, row)));
  // A tick may be the only call this minute. But while sends time out, their retries fall due and would keep it here.
  if (taken.filter(Boolean).length === BATCH && !sender.closing.aborted) await deliverDueAlerts(sender);
}
