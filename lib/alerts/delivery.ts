import { and, eq, sql } from "drizzle-orm";
import { isTripwireError, messageOf, TripwireError } from "@/lib/core/errors";
import { backoff } from "@/lib/core/retry";
import { HOUR, MINUTE, SECOND } from "@/lib/core/time";
import { leasesOn } from "@/lib/db/lease";
import { outbox } from "@/lib/db/schema/alerts";
import { newId } from "@/lib/system/ids";
import type { Alert, Sender } from "./alert";
import { type Channel, type Failure, listChannels, noteOutcome } from "./channels";
import { BURST_MS } from "./outbox";

const BATCH = 10;
const MAX_ATTEMPTS = 20;
/** Longer than a send can take, so that two instances do not both deliver one alert. */
const leases = leasesOn(outbox, "dueAt", MINUTE);

function notSetUp(problem: string): never {
  throw new TripwireError("unavailable", problem);
}

/** A wallet's approval link goes to the chat webhook alone. Everyone else signs in to see it. */
function send({ ports, clock }: Sender, channel: Channel, id: string, whole: Alert): Promise<void> | undefined {
  const { approvalUrl, ...alert } = whole;
  switch (channel.type) {
    case "chat":
      return ports.notifier?.send(whole);
    case "events":
      return ports.eventSink?.send({ id, type: `alert.${alert.kind}`, at: clock.now(), data: alert });
    case "email":
      return (ports.mailer ?? notSetUp("No mail server is set up. Set NOTIFY_SMTP_URL.")).send(alert, channel.address);
    case "push":
      return (ports.pusher ?? notSetUp("A public demo sends no notifications.")).send(alert, channel.address);
  }
}

/** Returns why the message was not taken, if it was not. */
export async function attempt(sender: Sender, channelId: string, work: () => unknown): Promise<Failure | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    const message = sender.hideSecrets(messageOf(error));
    sender.log.warn({ channel: channelId, error: message }, "an alert was not delivered");
    return { message, isGone: isTripwireError(error) && error.code === "not_found" };
  }
}

function alertIn(sender: Sender, { alert, count }: typeof outbox.$inferSelect): Alert {
  const latest = JSON.parse(sender.hideSecrets(JSON.stringify(alert))) as Alert;
  return count > 1 ? { ...latest, text: `${count} alerts like this one. ${latest.text}`, path: "/" } : latest;
}

/** Returns whether the message is done with. One for a channel that has been removed is dropped. */
async function deliver(
  sender: Sender,
  row: typeof outbox.$inferSelect,
  channel: Channel | undefined,
): Promise<boolean> {
  const failure =
    channel && (await attempt(sender, channel.id, () => send(sender, channel, row.dedupeKey, alertIn(sender, row))));
  const retries = failure !== undefined && !failure.isGone && row.attempts < MAX_ATTEMPTS;
  await sender.db.write(async (tx) => {
    const quietUntil = tx.now + BURST_MS;
    // Alerts may have joined the message while it was on its way.
    const joined = sql`${outbox.count} - ${row.count}`;
    const retryAt = tx.now + backoff({ failures: row.attempts }, SECOND, HOUR);
    const next = retries
      ? {
          attempts: sql`iif(${joined} > 0, 0, ${outbox.attempts})`,
          dueAt: sql`iif(${joined} > 0, ${Math.min(retryAt, quietUntil)}, ${retryAt})`,
        }
      : { count: joined, attempts: 0, quietUntil, dueAt: sql`iif(${joined} > 0, ${quietUntil}, null)` };
    await tx.sql
      .update(outbox)
      .set({ ...next, lastError: failure?.message ?? null })
      .where(and(eq(outbox.seq, row.seq), eq(outbox.attempts, row.attempts)));
    if (channel) await noteOutcome(tx, channel, failure);
  });
  return !retries;
}

export async function deliverDueAlerts(sender: Sender): Promise<void> {
  const { db, clock, ports } = sender;
  if (!(await leases.anyDue(db.read, clock.now()))) return;
  const underWay = { attempts: sql`${outbox.attempts} + 1`, lastError: null };
  const claimed = await db.write((tx) => leases.claim(tx, BATCH, underWay));
  const channels = new Map((await listChannels(db.read, ports)).map((channel) => [channel.id, channel]));
  const done = await Promise.all(claimed.map((row) => deliver(sender, row, channels.get(row.channelId))));
  // A tick may be the only call this minute. But while sends time out, their retries fall due and would keep it here.
  if (done.filter(Boolean).length === BATCH && !sender.closing.aborted) await deliverDueAlerts(sender);
}

/** Sent at once and never again, so that whoever asked sees how it went. */
export async function sendTestAlert(sender: Sender, channel: Channel): Promise<void> {
  const alert = { kind: "test", text: "This channel works. Nothing needs you.", path: "/settings" };
  const failure = await attempt(sender, channel.id, () =>
    send(sender, channel, newId("msg", sender.clock.now()), alert),
  );
  await sender.db.write((tx) => noteOutcome(tx, channel, failure));
}
