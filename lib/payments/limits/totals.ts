import { and, count, eq, gte, lt, or, type SQL, sql } from "drizzle-orm";
import { spanOf } from "@/lib/core/time";
import { batchedPerCommit, cachedPerCommit } from "@/lib/db/commit-store";
import { matching, prepared } from "@/lib/db/prepared";
import { IS_SMALL_CHANGE_TO_STRANGER, payments, spendCounters } from "@/lib/db/schema/payments";
import { allDone, type Sql, type Tx, valueOf } from "@/lib/db/sql";
import { isAgent } from "@/lib/identity/agent-match";
import { foldAgentId } from "@/lib/ladder/agent-id";
import type { Scope, Target, Total } from "@/lib/ladder/limits";
import { payeeOf } from "@/lib/screening/payee";

const TOTAL = { micros: spendCounters.micros, count: spendCounters.count };
const ofScope = matching(spendCounters, "agent", "target", "endsAt", "startsAt");
const selectCounter = prepared((db) => db.select(TOTAL).from(spendCounters).where(ofScope));

/** What one agent has added to one target within an hour. Every period is made of whole hours. */
interface Spend extends Total {
  agent: string;
  target: Target;
  hour: number;
}

const addToCounters = prepared((db) =>
  db
    .update(spendCounters)
    .set({ micros: sql`${spendCounters.micros} + moved.micros`, count: sql`${spendCounters.count} + moved.count` })
    .from(
      sql`(select counter.rowid as id, sum(value ->> 'micros') as micros, sum(value ->> 'count') as count
        from json_each(${sql.placeholder("spends")}) cross join ${spendCounters} as counter
        where counter.agent in ('', value ->> 'agent') and counter.target = value ->> 'target'
          and counter.ends_at > value ->> 'hour' and counter.starts_at <= value ->> 'hour'
        group by counter.rowid) as moved`,
    )
    .where(sql`${spendCounters}.rowid = moved.id`),
);

const plus = (a: Total, b: Total): Total => ({ micros: a.micros + b.micros, count: a.count + b.count });

const spends = batchedPerCommit<Spend>(
  "spends",
  (db, moves) => addToCounters(db).run({ spends: JSON.stringify(moves) }),
  (earlier, later) => ({ ...earlier, ...plus(earlier, later) }),
);

/** The totals on each target that this commit's jobs have read, kept up to date so that each is read once. */
const knownTotals = cachedPerCommit<readonly { scope: Scope; total: Total }[]>("totals");

/** The inverse of `targetsOf`. */
function onTarget(target: Target): SQL | undefined {
  if (target === "purchases") return eq(payments.kind, "purchase");
  if (target === "invoices") return eq(payments.kind, "invoice");
  if (target === "unlisted") return and(eq(payments.kind, "purchase"), eq(payments.listed, false));
  if (target === "small_change") return IS_SMALL_CHANGE_TO_STRANGER;
  const name = target.slice(target.indexOf(":") + 1);
  if (target.startsWith("mandate:")) return eq(payments.mandateId, name);
  const isSubdomain = sql`substr(${payments.payee}, ${-name.length - 1}) = ${`.${name}`}`;
  return and(eq(payments.payeeGroup, payeeOf(name).group), or(eq(payments.payee, name), isSubdomain));
}

/** What a scope's counter must equal: the sum over the payments themselves. */
function paymentsTotal(db: Sql, { agent, target, startsAt, endsAt }: Scope): SQL<string> {
  const sum = db
    .select({ total: sql`json_object('micros', coalesce(sum(${payments.countedMicros}), 0), 'count', ${count()})` })
    .from(payments)
    .where(
      and(
        onTarget(target),
        agent === "" ? undefined : isAgent(payments.agentId, agent),
        gte(payments.createdAt, startsAt),
        lt(payments.createdAt, endsAt),
        sql`${payments.countedMicros} != 0`,
      ),
    );
  return sql<string>`${sum}`;
}

async function sumPayments(db: Sql, scope: Scope): Promise<Total> {
  return JSON.parse(await valueOf(db, paymentsTotal(db, scope))) as Total;
}

export async function readTotal(db: Sql, scope: Scope): Promise<Total> {
  return (await selectCounter(db).get({ ...scope })) ?? sumPayments(db, scope);
}

/** The first look at a scope adds up its payments, so spend from before a budget existed counts. Later ones read a row. */
async function counterOf(tx: Tx, scope: Scope): Promise<Total> {
  const [, counter] = await allDone([spends.flush(tx), selectCounter(tx.sql).get({ ...scope })]);
  if (counter) return counter;
  const total = await sumPayments(tx.sql, scope);
  await tx.sql
    .insert(spendCounters)
    .values({ ...scope, ...total })
    .onConflictDoNothing();
  return total;
}

export async function totalWithin(tx: Tx, scope: Scope): Promise<Total> {
  const { agent, target, startsAt, endsAt } = scope;
  const known = knownTotals
    .peek(tx, target)
    ?.find(
      (other) => other.scope.agent === agent && other.scope.startsAt === startsAt && other.scope.endsAt === endsAt,
    );
  if (known) return known.total;
  const total = await counterOf(tx, scope);
  knownTotals.set(tx, target, [...(knownTotals.peek(tx, target) ?? []), { scope, total }]);
  return total;
}

/** Spend belongs to the period in which it was reserved, however much later it is settled or released. */
export function addToTotals(
  tx: Tx,
  spend: { agentId: string; targets: Target[]; reservedAt: number },
  change: Total,
): void {
  const agent = foldAgentId(spend.agentId);
  const hour = spanOf("hour", spend.reservedAt).startsAt;
  const covers = (scope: Scope): boolean =>
    (scope.agent === "" || scope.agent === agent) && scope.startsAt <= hour && hour < scope.endsAt;
  for (const target of new Set(spend.targets)) {
    spends.add(tx, JSON.stringify([agent, target, hour]), { agent, target, hour, ...change });
    const moved = knownTotals
      .peek(tx, target)
      ?.map(({ scope, total }) => ({ scope, total: covers(scope) ? plus(total, change) : total }));
    if (moved) knownTotals.set(tx, target, moved);
  }
}

function storedCounter(db: Sql, { agent, target, startsAt, endsAt }: Scope): SQL<string | null> {
  const total = sql`json_object('micros', ${spendCounters.micros}, 'count', ${spendCounters.count})`;
  const same = and(
    eq(spendCounters.agent, agent),
    eq(spendCounters.target, target),
    eq(spendCounters.endsAt, endsAt),
    eq(spendCounters.startsAt, startsAt),
  );
  return sql`${db.select({ total }).from(spendCounters).where(same)}`;
}

/** A scope's micro-dollars, as an expression for a larger statement. */
export function counterOrSum(db: Sql, scope: Scope): SQL<number> {
  return sql`coalesce(${storedCounter(db, scope)}, ${paymentsTotal(db, scope)}) ->> 'micros'`;
}

/** Whether a counter, if it is still there, equals the payments it stands for. One statement reads both. */
export async function counterHolds(db: Sql, scope: Scope): Promise<boolean> {
  return (await valueOf(db, sql<number | null>`${storedCounter(db, scope)} = ${paymentsTotal(db, scope)}`)) !== 0;
}
