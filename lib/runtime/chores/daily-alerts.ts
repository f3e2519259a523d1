import { count, eq, type SQL } from "drizzle-orm";
import { enqueueAlert, isQuiet } from "@/lib/alerts/outbox";
import { formatUsd } from "@/lib/core/money/usd";
import { plural } from "@/lib/core/text";
import { HOUR, isoTime, type Span, spanOf } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import { formatHead } from "@/lib/ledger/anchor";
import { readHead } from "@/lib/ledger/ledger";
import type { PaymentEngine } from "@/lib/payments/engine";
import { IS_UNCONFIRMED } from "@/lib/payments/state/rows";
import { rank, sumOf } from "@/lib/reports/sums";
import type { OpenStore } from "@/lib/runtime/store";

/** Undefined for a day on which nothing was paid or stopped. */
async function digestOf(db: Sql, day: Span): Promise<string | undefined> {
  const countIn = async (where: SQL): Promise<number> =>
    (await db.select({ count: count() }).from(payments).where(where).get())?.count ?? 0;
  const [paid, stopped, waiting, unknown] = await Promise.all([
    rank(db, "agent_day", day, 3),
    sumOf(db, "stopped_day", day),
    countIn(eq(payments.status, "pending_human")),
    countIn(IS_UNCONFIRMED),
  ]);
  if (paid.total.count + stopped.count === 0) return undefined;
  const agents = paid.top.map(({ key, micros }) => `${key} ${formatUsd(micros)}`).join(", ");
  return [
    `On ${isoTime(day.startsAt).slice(0, 10)} (UTC), agents paid ${formatUsd(paid.total.micros)} in ${plural(paid.total.count, "payment")}.`,
    agents && `The most: ${agents}.`,
    stopped.count > 0 && `Tripwire stopped ${plural(stopped.count, "payment")}, for ${formatUsd(stopped.micros)}.`,
    waiting > 0 && `Waiting for an answer now: ${waiting}.`,
    unknown > 0 && `Unconfirmed now: ${unknown}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export async function stageDigest(runtime: PaymentEngine & OpenStore): Promise<void> {
  const { db, clock, config } = runtime;
  const today = spanOf("day", clock.now());
  if (clock.now() < today.startsAt + config.alerts.digestHour * HOUR || (await isQuiet(runtime, "digest"))) return;
  const text = await digestOf(db.read, spanOf("day", today.startsAt - 1));
  const quiet = { key: "digest", until: today.endsAt };
  if (text) await db.write((tx) => enqueueAlert(runtime, tx, { kind: "digest", text, path: "/" }, quiet));
}

/** A host with no lasting disk cannot keep an anchor, so once a day its head goes out as an alert. */
export async function publishHead(runtime: PaymentEngine & OpenStore): Promise<void> {
  if (runtime.anchor && !runtime.config.serverless) return;
  await runtime.db.write(async (tx) => {
    const head = formatHead(await readHead(tx.sql));
    const text = `Keep this message. To check that the ledger has not been cut short, run: tripwire ledger verify --head ${head}`;
    const quiet = { key: "ledger_head", until: spanOf("day", tx.now).endsAt };
    await enqueueAlert(runtime, tx, { kind: "ledger_head", text, fields: { head } }, quiet);
  });
}
