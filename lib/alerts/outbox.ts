import { eq, lte, sql } from "drizzle-orm";
import { MINUTE, SECOND } from "@/lib/core/time";
import { alertQuiet, outbox } from "@/lib/db/schema/alerts";
import type { Tx } from "@/lib/db/sql";
import type { Store } from "@/lib/ledger/store";
import { newId } from "@/lib/system/ids";
import type { Alert, Alerting } from "./alert";
import { type Channel, listChannels } from "./channels";
import { describeKind } from "./topics";

/** A message to a person waits this long for the rest of its burst. */
const GATHER_MS = 2 * SECOND;
/** What follows it from the same cause is held this long, and goes as one more. */
export const BURST_MS = MINUTE;

export interface Quiet {
  /** Alerts with one key are the same news. */
  key: string;
  /** Until then, that news is not sent again. */
  until: number;
}

/** A read, for a chore that would otherwise take the write lock each time to find that out. */
export async function isQuiet({ db, clock }: Store, key: string): Promise<boolean> {
  const told = await db.read.select().from(alertQuiet).where(eq(alertQuiet.key, key)).get();
  return told !== undefined && told.until > clock.now();
}

async function isNews(tx: Tx, { key, until }: Quiet): Promise<boolean> {
  const { rowsAffected } = await tx.sql
    .insert(alertQuiet)
    .values({ key, until })
    .onConflictDoUpdate({ target: alertQuiet.key, set: { until }, setWhere: lte(alertQuiet.until, tx.now) });
  return rowsAffected > 0;
}

/** Programs read the webhooks, so each alert reaches them by itself. */
function messageFor(tx: Tx, channel: Channel, alert: Alert): typeof outbox.$inferInsert {
  const common = { channelId: channel.id, alert, attempts: 0, quietUntil: tx.now };
  if (!channel.personId) return { ...common, dedupeKey: newId("msg", tx.now), dueAt: tx.now };
  const cause = describeKind(alert.kind).standsAlone
    ? newId("msg", tx.now)
    : `${alert.kind} ${alert.fields?.agentId ?? ""}`;
  return { ...common, dedupeKey: `${channel.id} ${cause}`, dueAt: tx.now + GATHER_MS };
}

/** Stages an alert for each channel that wants it, in the transaction that gives cause for it. */
export async function enqueueAlert({ ports }: Alerting, tx: Tx, alert: Alert, quiet: Quiet): Promise<void> {
  if (!(await isNews(tx, quiet))) return;
  const { topic } = describeKind(alert.kind);
  const wanting = (await listChannels(tx.sql, ports)).filter(({ topics, goneAt }) => topics.includes(topic) && !goneAt);
  if (wanting.length === 0) return;
  // A message that waits for a retry starts afresh, or the new alert would get only the tries that were left.
  const awaitsRetry = sql`${outbox.dueAt} is not null and ${outbox.lastError} is not null`;
  const whenDue = sql`coalesce(${outbox.dueAt}, max(${outbox.quietUntil}, excluded.due_at))`;
  await tx.sql
    .insert(outbox)
    .values(wanting.map((channel) => messageFor(tx, channel, alert)))
    .onConflictDoUpdate({
      target: outbox.dedupeKey,
      set: {
        alert,
        count: sql`${outbox.count} + 1`,
        attempts: sql`iif(${awaitsRetry}, 0, ${outbox.attempts})`,
        dueAt: sql`iif(${awaitsRetry}, min(${outbox.dueAt}, ${tx.now + BURST_MS}), ${whenDue})`,
      },
    });
}
