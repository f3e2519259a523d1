import { and, count, eq, gt, inArray, min } from "drizzle-orm";
import { Gauge, Registry } from "prom-client";
import { failingChannels } from "@/lib/alerts/channels";
import { toUsd } from "@/lib/core/money/usd";
import { MINUTE, SECOND } from "@/lib/core/time";
import { alertChannels } from "@/lib/db/schema/alerts";
import { payments } from "@/lib/db/schema/payments";
import { readWallet } from "@/lib/reports/wallet";
import type { Runtime } from "@/lib/runtime/runtime";
import { readHalt } from "@/lib/safety/halt";

const ACCOUNT = ["network", "asset"];
const OPEN = ["pending_human", "pending_network", "paying", "payment_unknown"] as const;

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

/** The process's counters, and gauges that are read from the database, so that every instance gives the same. */
export async function readMetrics(runtime: Runtime): Promise<string> {
  const { db, clock, ports } = runtime;
  const isRecentlyBlocked = and(eq(payments.status, "blocked"), gt(payments.createdAt, clock.now() - 15 * MINUTE));
  const [open, blocked, halt, wallet, failing] = await Promise.all([
    db.read
      .select({ status: payments.status, count: count(), oldest: min(payments.createdAt) })
      .from(payments)
      .where(inArray(payments.status, OPEN))
      .groupBy(payments.status),
    db.read.$count(payments, isRecentlyBlocked),
    readHalt(runtime),
    readWallet(runtime),
    failingChannels(db.read, ports),
  ]);
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `tripwire_${name}`, help, labelNames, registers: [registry] });

  gauge("halted", "1 while Tripwire is halted.").set(halt ? 1 : 0);
  // A counter's series begins with its first burst already in it, so `increase` would never show that one.
  gauge("recently_blocked_payments", "Blocked payments that arrived in the last 15 minutes.").set(blocked);
  const counts = gauge("open_payments", "Payments that wait or are unknown, by status.", "status");
  const ages = gauge("oldest_open_payment_seconds", "The age of the oldest of them.", "status");
  for (const status of OPEN) {
    const found = open.find((row) => row.status === status);
    counts.set({ status }, found?.count ?? 0);
    ages.set({ status }, found?.oldest ? (clock.now() - found.oldest) / SECOND : 0);
  }
  const balances = gauge("balance_usd", "The wallet's last reading. Absent while it cannot be read.", ...ACCOUNT);
  const unread = gauge("balance_unreadable", "1 while an account's balance cannot be read.", ...ACCOUNT);
  for (const { network, asset, balanceMicros } of wallet.accounts) {
    if (balanceMicros !== null) balances.set({ network, asset }, toUsd(balanceMicros));
    unread.set({ network, asset }, balanceMicros === null ? 1 : 0);
  }
  const channels = gauge("failing_alert_channels", "Alert channels whose last delivery failed, by type.", "type");
  for (const type of alertChannels.type.enumValues) {
    channels.set({ type }, failing.filter((channel) => channel.type === type).length);
  }
  return `${await runtime.telemetry.registry.metrics()}\n${await registry.metrics()}`;
}
