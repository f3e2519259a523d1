import { and, eq, gte, lt, sql } from "drizzle-orm";
import { type Micros, usd } from "@/lib/core/money/usd";
import { type Span, spanOf } from "@/lib/core/time";
import { batchedPerCommit } from "@/lib/db/commit-store";
import { prepared } from "@/lib/db/prepared";
import { tallies } from "@/lib/db/schema/payments";
import { allDone, type Sql, type Tx } from "@/lib/db/sql";
import { amountsOf } from "@/lib/payments/amounts";
import type { Payment } from "@/lib/payments/state/payment";

export type TallyName =
  /** Paid, by the day or month of the reservation. The key is the agent, payee group or category. */
  | "agent_day"
  | "payee_day"
  | "payee_month"
  | "category_month"
  /** Paid, by `name=value`. A payment counts once under each of its tags. */
  | "tag_month"
  /** Stopped, by code. */
  | "stopped_day"
  /** What checks cost, by tier. */
  | "cost_day"
  /** All time, by tier: payments the rung decided; its runs and their cost; what they would cost live. */
  | "decided"
  | "rung_cost"
  | "rung_live_cost"
  /** All time, by `PanelResult`. */
  | "panel"
  /** What the bank charged for invoices' transfers. */
  | "bank_fee_day"
  /** Set aside or spent on paid checks. */
  | "check_budget_day"
  /** Set aside or spent on second opinions about marked text. */
  | "second_opinion_day";

export type PanelResult = "passed" | "passed_then_reported" | "referred_then_declined" | "referred_then_approved";

export interface Tally {
  name: TallyName;
  bucket: number;
  key: string;
  micros: Micros;
  count: number;
}

const upsertTally = prepared((db) =>
  db
    .insert(tallies)
    .select(
      sql`select value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 from json_each(${sql.placeholder("rows")}) where true`,
    )
    .onConflictDoUpdate({
      target: [tallies.name, tallies.bucket, tallies.key],
      set: { micros: sql`${tallies.micros} + excluded.micros`, count: sql`${tallies.count} + excluded.count` },
    }),
);

const tallyMoves = batchedPerCommit<Tally>(
  "tallies",
  (db, moves) => {
    const rows = moves.map(({ name, bucket, key, micros, count }) => [name, bucket, key, micros, count]);
    return upsertTally(db).run({ rows: JSON.stringify(rows) });
  },
  (earlier, later) => ({ ...earlier, micros: earlier.micros + later.micros, count: earlier.count + later.count }),
);

export function addTallies(tx: Tx, changes: Tally[]): void {
  for (const change of changes) tallyMoves.add(tx, `${change.name} ${change.bucket} ${change.key}`, change);
}

/** The sum of one name's tallies in one bucket, with what this commit has added to them. */
export async function tallyWithin(tx: Tx, name: TallyName, bucket: number): Promise<Micros> {
  const span = { startsAt: bucket, endsAt: bucket + 1 };
  const [, rows] = await allDone([tallyMoves.flush(tx), readTallies(tx.sql, name, span)]);
  return rows.reduce((sum, { micros }) => sum + micros, 0);
}

/** One name's tallies: those of all time, or those whose bucket starts in the span. */
export function readTallies(db: Sql, name: TallyName, span: Span = spanOf("ever", 0)): Promise<Omit<Tally, "name">[]> {
  return db
    .select({ bucket: tallies.bucket, key: tallies.key, micros: tallies.micros, count: tallies.count })
    .from(tallies)
    .where(
      and(
        eq(tallies.name, name),
        gte(tallies.bucket, span.startsAt),
        lt(tallies.bucket, span.endsAt),
        sql`${tallies.count} != 0`,
      ),
    );
}

function panelResultOf({ details, code }: Payment): PanelResult | undefined {
  if (details.panel === "passed") return details.feedback === "problem" ? "passed_then_reported" : "passed";
  if (details.panel !== "referred") return undefined;
  return code === "declined" ? "referred_then_declined" : details.approval && "referred_then_approved";
}

/** What a payment adds to the tallies as it stands. */
function talliesOf(payment: Payment): Tally[] {
  const day = spanOf("day", payment.createdAt).startsAt;
  const added: Tally[] = [];
  const add = (name: TallyName, bucket: number, key: string | number, micros: Micros): void =>
    void added.push({ name, bucket, key: String(key), micros, count: 1 });

  const { paid, stopped } = amountsOf(payment);
  if (paid !== undefined) {
    const month = spanOf("month", payment.createdAt).startsAt;
    add("agent_day", day, payment.agentId, paid);
    add("payee_day", day, payment.payeeGroup, paid);
    add("payee_month", month, payment.payeeGroup, paid);
    add("category_month", month, payment.intent.category.toLowerCase(), paid);
    for (const tag of Object.entries(payment.intent.tags ?? {})) add("tag_month", month, tag.join("="), paid);
  }
  if (payment.code && stopped !== undefined) add("stopped_day", day, payment.code, stopped);
  if (payment.decidedTier !== null) add("decided", 0, payment.decidedTier, payment.amountMicros);
  for (const { tier, costUsd, detail } of payment.details.steps.filter((step) => step.tier > 0)) {
    add("cost_day", day, tier, usd(costUsd));
    add("rung_cost", 0, tier, usd(costUsd));
    add("rung_live_cost", 0, tier, usd(typeof detail?.liveCostUsd === "number" ? detail.liveCostUsd : costUsd));
  }
  const panelResult = panelResultOf(payment);
  if (panelResult) add("panel", 0, panelResult, payment.amountMicros);
  return added;
}

/** The tallies move by the difference between two states of a payment, so no transition can forget one. */
export function tallyChanges(before: Payment | undefined, after: Payment): Tally[] {
  const changes = new Map<string, Tally>();
  const add = (tally: Tally, sign: number): void => {
    const id = `${tally.name} ${tally.key}`;
    const { micros = 0, count = 0 } = changes.get(id) ?? {};
    changes.set(id, { ...tally, micros: micros + sign * tally.micros, count: count + sign * tally.count });
  };
  for (const tally of talliesOf(after)) add(tally, 1);
  for (const tally of before ? talliesOf(before) : []) add(tally, -1);
  return [...changes.values()].filter(({ micros, count }) => micros !== 0 || count !== 0);
}

export async function readBankFees(db: Sql, span?: Span): Promise<Micros> {
  return (await readTallies(db, "bank_fee_day", span)).reduce((sum, { micros }) => sum + micros, 0);
}
